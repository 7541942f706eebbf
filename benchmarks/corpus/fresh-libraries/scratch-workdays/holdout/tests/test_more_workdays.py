from datetime import date, timedelta

from workdays import add_workdays


def test_against_a_calendar():
    year = [date(2025, 1, 1) + timedelta(n) for n in range(365)]
    for holidays in ([], [date(2025, 6, 9), date(2025, 6, 10), date(2025, 6, 14), date(2025, 6, 16)]):
        working = [d for d in year if d.weekday() < 5 and d not in holidays]
        for start in year[150:175]:
            assert add_workdays(start, 0, holidays) == start
            for n in range(1, 25):
                assert add_workdays(start, n, holidays) == [d for d in working if d > start][n - 1]
                assert add_workdays(start, -n, holidays) == [d for d in working if d < start][-n]
