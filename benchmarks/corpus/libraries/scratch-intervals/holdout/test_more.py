from intervals import Interval, merge


def test_more():
    merged = merge([Interval(7, 9), Interval(0, 8), Interval(1, 2)])
    assert [(i.start, i.end) for i in merged] == [(0, 9)]
