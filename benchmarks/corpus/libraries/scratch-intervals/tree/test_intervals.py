from intervals import Interval, merge


def spans(*pairs):
    return [Interval(*pair) for pair in pairs]


def test_empty():
    assert merge([]) == []


def test_disjoint():
    assert merge(spans((1, 2), (5, 6))) == spans((1, 2), (5, 6))


def test_overlapping():
    assert merge(spans((1, 3), (2, 6), (8, 10))) == spans((1, 6), (8, 10))


def test_touching():
    assert merge(spans((1, 4), (4, 5))) == spans((1, 5))


def test_unsorted_and_nested():
    assert merge(spans((14, 17), (11, 25), (30, 31))) == spans((11, 25), (30, 31))
