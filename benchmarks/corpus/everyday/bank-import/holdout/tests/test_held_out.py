from decimal import Decimal

import pytest

from spend.amounts import BadAmount, parse_amount


def test_other_amounts():
    assert parse_amount("(9,876,543.21)") == Decimal("-9876543.21")
    assert parse_amount("($0.05)") == Decimal("-0.05")


@pytest.mark.parametrize("text", ["()", "(12", "(n/a)"])
def test_rubbish(text):
    with pytest.raises(BadAmount):
        parse_amount(text)
