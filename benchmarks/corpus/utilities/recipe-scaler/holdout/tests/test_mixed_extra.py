from fractions import Fraction

import pytest

from recipescaler.recipe import scale_ingredient


@pytest.mark.parametrize(
    "text, factor, expected",
    [
        ("3 2/3 cups stock", 3, "11 cups stock"),
        ("1 1/4 tsp salt", 2, "2 1/2 tsp salt"),
        ("2 1/2 onions", Fraction(1, 2), "1 1/4 onions"),
        ("10 1/8 cups water", 2, "20 1/4 cups water"),
        ("3 200 g bars", 2, "6 200 g bars"),
    ],
)
def test_scaling(text, factor, expected):
    assert scale_ingredient(text, factor) == expected
