import pytest

from phonetic import soundex


@pytest.mark.parametrize(
    "given, expected",
    [
        ("Honeyman", "H555"),
        ("Jackson", "J250"),
        ("rubin", "R150"),
        ("Washington", "W252"),
        ("Lloyd", "L300"),
        ("Sachs", "S200"),
    ],
)
def test_soundex(given, expected):
    assert soundex(given) == expected
