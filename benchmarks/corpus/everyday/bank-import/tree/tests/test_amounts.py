from decimal import Decimal

import pytest

from spend.amounts import BadAmount, parse_amount


def test_plain():
    assert parse_amount("12.50") == Decimal("12.50")


def test_minus_sign():
    assert parse_amount("-3.99") == Decimal("-3.99")


def test_currency_symbol_and_spaces():
    assert parse_amount(" $7.00 ") == Decimal("7.00")


def test_brackets_mean_negative():
    assert parse_amount("(42.10)") == Decimal("-42.10")


def test_thousands_separator():
    assert parse_amount("1,250.00") == Decimal("1250.00")


def test_words_are_refused():
    with pytest.raises(BadAmount, match="pending"):
        parse_amount("pending")


def test_empty_is_refused():
    with pytest.raises(BadAmount):
        parse_amount("")
