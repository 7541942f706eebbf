from till.shipping import cost


def test_home():
    assert cost(1000) == 499


def test_free_threshold():
    assert cost(4999) == 499
    assert cost(5000) == 0


def test_eu():
    assert cost(9000, "eu") == 999
