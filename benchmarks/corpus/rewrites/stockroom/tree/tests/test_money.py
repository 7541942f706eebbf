import pytest

from stockroom.money import format_price, parse_price


def test_whole_price():
    assert parse_price("12") == 1200


def test_price_with_cents():
    assert parse_price(" 3.05 ") == 305


def test_price_with_symbol_and_commas():
    assert parse_price("$1,249.00") == 124900
    assert parse_price("$0.15") == 15


def test_garbage_is_refused():
    with pytest.raises(ValueError):
        parse_price("call us")
    with pytest.raises(ValueError):
        parse_price("12,50")


def test_format():
    assert format_price(305) == "3.05"
