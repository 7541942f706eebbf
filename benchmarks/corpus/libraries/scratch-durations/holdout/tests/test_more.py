from durations import parse_duration


def test_more():
    assert [parse_duration(t) for t in ("2h15m", "7m", "1d1s")] == [8100, 420, 86401]
