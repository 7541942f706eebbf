import pytest

from phonetic import soundex


@pytest.mark.parametrize(
    "given, expected",
    [
        ("Robert", "R163"),
        ("Rupert", "R163"),
        ("Ashcraft", "A261"),
        ("Tymczak", "T522"),
        ("Pfister", "P236"),
        ("Lee", "L000"),
    ],
)
def test_soundex(given, expected):
    assert soundex(given) == expected
