from till.money import fmt, parse


def test_fmt_whole():
    assert fmt(500) == "$5.00"


def test_fmt_cents():
    assert fmt(1205) == "$12.05"


def test_fmt_zero():
    assert fmt(0) == "$0.00"


def test_parse():
    assert parse('$3.50') == 350
