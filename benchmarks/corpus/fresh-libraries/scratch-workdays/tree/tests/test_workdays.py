from datetime import date

import pytest

from workdays import add_workdays

EASTER = [date(2024, 3, 29), date(2024, 4, 1)]


@pytest.mark.parametrize(
    "start, days, expected",
    [
        (date(2024, 3, 4), 0, date(2024, 3, 4)),
        (date(2024, 3, 4), 3, date(2024, 3, 7)),
        (date(2024, 3, 8), 1, date(2024, 3, 11)),
        (date(2024, 3, 4), 10, date(2024, 3, 18)),
        (date(2024, 3, 9), 5, date(2024, 3, 15)),
        (date(2024, 3, 12), -2, date(2024, 3, 8)),
    ],
)
def test_weekends(start, days, expected):
    assert add_workdays(start, days) == expected


def test_holidays_are_skipped():
    assert add_workdays(date(2024, 3, 27), 3, EASTER) == date(2024, 4, 3)


def test_holiday_on_a_weekend_costs_nothing():
    assert add_workdays(date(2024, 5, 31), 2, [date(2024, 6, 1)]) == date(2024, 6, 4)
