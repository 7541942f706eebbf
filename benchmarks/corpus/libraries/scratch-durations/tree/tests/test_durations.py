import pytest

from durations import parse_duration


def test_single_unit():
    assert parse_duration("45s") == 45
    assert parse_duration("1h") == 3600
    assert parse_duration("1d") == 86400


def test_several_units():
    assert parse_duration("1h30m") == 5400
    assert parse_duration("2d4h10s") == 187210


def test_empty():
    with pytest.raises(ValueError, match="empty duration"):
        parse_duration("")


def test_bad_unit():
    with pytest.raises(ValueError, match="invalid duration: '3weeks'"):
        parse_duration("3weeks")
