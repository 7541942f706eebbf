from roman import to_roman


def test_more():
    assert [to_roman(n) for n in (2, 444, 3999)] == ["II", "CDXLIV", "MMMCMXCIX"]
