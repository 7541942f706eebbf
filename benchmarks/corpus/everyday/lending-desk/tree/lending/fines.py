"""Fines, in pence."""

DAILY_RATE = {"book": 20, "dvd": 50}
CAP = 600


def late_days(due, returned, calendar):
    return max((returned - due).days, 0)


def fine_for(kind, due, returned, calendar):
    return min(late_days(due, returned, calendar) * DAILY_RATE[kind], CAP)
