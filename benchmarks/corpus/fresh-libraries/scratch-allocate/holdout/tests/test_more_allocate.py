from ledger import allocate


def test_more():
    assert list(allocate(10, [1, 2])) == [3, 7]
    assert list(allocate(5, [1, 1, 1])) == [2, 2, 1]
    assert list(allocate(101, [1, 2, 4])) == [14, 29, 58]
    assert list(allocate(3, [5, 0, 3, 2])) == [1, 0, 1, 1]
    assert list(allocate(1001, [50, 30, 20])) == [501, 300, 200]
    assert list(allocate(0, [1, 2])) == [0, 0]
