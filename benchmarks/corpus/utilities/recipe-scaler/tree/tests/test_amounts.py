from fractions import Fraction

import pytest

from recipescaler.amounts import promote, read_amount, write_amount


@pytest.mark.parametrize(
    "text, amount, rest",
    [
        ("2 eggs", Fraction(2), "eggs"),
        ("3/4 cup milk", Fraction(3, 4), "cup milk"),
        ("0.5 tsp salt", Fraction(1, 2), "tsp salt"),
        ("½ lemon", Fraction(1, 2), "lemon"),
        ("1 1/2 cups flour", Fraction(3, 2), "cups flour"),
        ("2 400 g tins", Fraction(2), "400 g tins"),
        ("salt to taste", None, "salt to taste"),
    ],
)
def test_read_amount(text, amount, rest):
    assert read_amount(text) == (amount, rest)


def test_write_whole():
    assert write_amount(Fraction(3)) == "3"


def test_write_fraction():
    assert write_amount(Fraction(2, 3)) == "2/3"


def test_write_mixed():
    assert write_amount(Fraction(7, 2)) == "3 1/2"


def test_write_metric_is_rounded():
    assert write_amount(Fraction(250, 3), "g") == "83"


def test_promote():
    assert promote(Fraction(6), "tsp") == (2, "tbsp")
    assert promote(Fraction(48), "tsp") == (1, "cup")
    assert promote(Fraction(4), "tsp") == (4, "tsp")
