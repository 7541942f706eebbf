"""Shifts, in the site's wall-clock time."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

_SPEC = re.compile(r"(\d{4}-\d\d-\d\d) (\d\d:\d\d)-(\d\d:\d\d)(?: (\w+))?")
BREAK_AFTER_HOURS = 6
BREAK_HOURS = 0.5


@dataclass(frozen=True)
class Shift:
    day: date
    start: time
    end: time
    role: str = "general"

    def __post_init__(self):
        if self.start == self.end:
            raise ValueError("a shift cannot be empty")

    @classmethod
    def parse(cls, spec):
        """Read ``2024-03-04 09:00-17:00 [role]``."""
        match = _SPEC.fullmatch(spec.strip())
        if not match:
            raise ValueError(f"cannot read shift {spec!r}")
        day, start, end, role = match.groups()
        return cls(
            date.fromisoformat(day),
            time.fromisoformat(start),
            time.fromisoformat(end),
            role or "general",
        )

    @property
    def starts_at(self):
        return datetime.combine(self.day, self.start)

    @property
    def ends_at(self):
        return datetime.combine(self.day, self.end)

    @property
    def hours(self):
        return (self.ends_at - self.starts_at) / timedelta(hours=1)

    @property
    def paid_hours(self):
        """Hours less the unpaid break that longer shifts carry."""
        if self.hours > BREAK_AFTER_HOURS:
            return self.hours - BREAK_HOURS
        return self.hours

    @property
    def week(self):
        return tuple(self.day.isocalendar())[:2]

    def overlaps(self, other):
        return self.starts_at < other.ends_at and other.starts_at < self.ends_at
