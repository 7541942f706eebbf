import pytest

from pages import expand


@pytest.mark.parametrize(
    "given, expected",
    [
        ("", []),
        ("7", [7]),
        ("1-3", [1, 2, 3]),
        ("8, 2-4", [2, 3, 4, 8]),
        ("1-3,2-5", [1, 2, 3, 4, 5]),
        ("12-10", [10, 11, 12]),
    ],
)
def test_expand(given, expected):
    assert expand(given) == expected
