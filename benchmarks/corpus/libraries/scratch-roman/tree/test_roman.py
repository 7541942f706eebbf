import pytest

from roman import to_roman


@pytest.mark.parametrize(
    "number, numeral",
    [(1, "I"), (4, "IV"), (9, "IX"), (40, "XL"), (58, "LVIII"), (1994, "MCMXCIV")],
)
def test_numerals(number, numeral):
    assert to_roman(number) == numeral


def test_zero():
    with pytest.raises(ValueError, match="must be between 1 and 3999"):
        to_roman(0)
