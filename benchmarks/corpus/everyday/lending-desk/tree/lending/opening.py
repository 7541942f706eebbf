from datetime import date, timedelta

SUNDAY = 6


class OpeningCalendar:
    def __init__(self, closures=()):
        self.closures = frozenset(closures)

    @classmethod
    def from_file(cls, path):
        lines = (line.split("#")[0].strip() for line in path.read_text().splitlines())
        return cls(date.fromisoformat(line) for line in lines if line)

    def is_open(self, day):
        return day.weekday() != SUNDAY and day not in self.closures

    def next_open(self, day):
        while not self.is_open(day):
            day += timedelta(days=1)
        return day
