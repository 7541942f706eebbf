"""Meter readings and the consumption between them."""

from dataclasses import dataclass
from datetime import date


class ReadingError(ValueError):
    pass


@dataclass(frozen=True)
class Reading:
    day: date
    value: int
    estimated: bool = False


def parse_reading(line):
    """Parse ``day,value[,E]`` as sent by the data collector."""
    fields = [field.strip() for field in line.split(",")]
    if len(fields) not in (2, 3):
        raise ReadingError(f"malformed reading: {line!r}")
    try:
        day, value = date.fromisoformat(fields[0]), int(fields[1])
    except ValueError as exc:
        raise ReadingError(f"malformed reading: {line!r}") from exc
    if value < 0:
        raise ReadingError("a register cannot be negative")
    return Reading(day, value, estimated=fields[2:] == ["E"])


def settle(readings):
    """One reading a day, oldest first. An actual reading beats an estimate."""
    by_day = {}
    for reading in readings:
        known = by_day.get(reading.day)
        if known is None or known.estimated or not reading.estimated:
            by_day[reading.day] = reading
    return [by_day[day] for day in sorted(by_day)]


def consumption(readings, digits=5):
    """Units used over the readings, allowing for the register wrapping round."""
    settled = settle(readings)
    if len(settled) < 2:
        raise ReadingError("need readings from two different days")
    size = 10**digits
    total = 0
    for before, after in zip(settled, settled[1:]):
        step = (after.value - before.value) % size
        if step > size // 2:
            raise ReadingError(f"register went backwards on {after.day}")
        total += step
    return total
