"""Working-time rules. Each says whether a worker may not take one more shift."""

from dataclasses import dataclass, field
from datetime import timedelta

MIN_REST = timedelta(hours=11)


@dataclass
class Worker:
    id: str
    roles: frozenset = frozenset({"general"})
    weekly_limit: float = 48
    leave: set = field(default_factory=set)


def unqualified(worker, held, shift):
    return shift.role not in worker.roles


def on_leave(worker, held, shift):
    return shift.day in worker.leave


def double_booked(worker, held, shift):
    return any(shift.overlaps(other) for other in held)


def short_rest(worker, held, shift):
    for other in held:
        if shift.overlaps(other):
            continue
        first, second = sorted((shift, other), key=lambda s: s.starts_at)
        if second.starts_at - first.ends_at < MIN_REST:
            return True
    return False


def over_hours(worker, held, shift):
    booked = sum(other.hours for other in held if other.week == shift.week)
    return booked + shift.hours > worker.weekly_limit


RULES = (unqualified, on_leave, double_booked, short_rest, over_hours)


def violations(worker, held, shift):
    return [rule.__name__ for rule in RULES if rule(worker, held, shift)]
