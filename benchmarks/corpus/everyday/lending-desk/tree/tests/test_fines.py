from datetime import date

from lending.fines import fine_for


def test_on_time_is_free(calendar):
    assert fine_for("book", date(2024, 3, 5), date(2024, 3, 5), calendar) == 0


def test_early_is_free(calendar):
    assert fine_for("book", date(2024, 3, 5), date(2024, 3, 1), calendar) == 0


def test_book_rate(calendar):
    assert fine_for("book", date(2024, 3, 5), date(2024, 3, 8), calendar) == 60


def test_dvd_rate(calendar):
    assert fine_for("dvd", date(2024, 3, 5), date(2024, 3, 7), calendar) == 100


def test_fine_is_capped(calendar):
    assert fine_for("dvd", date(2024, 1, 2), date(2024, 3, 1), calendar) == 600


def test_sunday_is_not_charged(calendar):
    assert fine_for("book", date(2024, 3, 8), date(2024, 3, 11), calendar) == 40


def test_easter_closure_is_not_charged(calendar):
    assert fine_for("book", date(2024, 3, 28), date(2024, 4, 2), calendar) == 40
