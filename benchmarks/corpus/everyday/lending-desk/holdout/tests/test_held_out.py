from datetime import date

from lending.fines import fine_for
from lending.opening import OpeningCalendar


def test_other_closed_days():
    calendar = OpeningCalendar([date(2025, 6, 4), date(2025, 6, 8), date(2025, 7, 1)])
    assert fine_for("book", date(2025, 6, 3), date(2025, 6, 5), calendar) == 20
    assert fine_for("book", date(2025, 6, 3), date(2025, 6, 17), calendar) == 220
    assert fine_for("book", date(2025, 6, 9), date(2025, 6, 14), calendar) == 100
