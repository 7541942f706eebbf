import pytest

from pages import expand


@pytest.mark.parametrize(
    "given, expected",
    [
        ("5-3", [3, 4, 5]),
        ("20 - 21,1,1", [1, 20, 21]),
        ("9-11,4", [4, 9, 10, 11]),
        (" ", []),
    ],
)
def test_expand(given, expected):
    assert expand(given) == expected
