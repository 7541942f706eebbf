"""Takes tickets in, files them and wakes people up."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from .classify import DEFAULT_QUEUE, QUEUE_KEYWORDS, priority, queue
from .text import clean_subject

RESPONSE_TIME = {1: timedelta(minutes=30), 2: timedelta(hours=4), 3: timedelta(hours=24)}


@dataclass
class Case:
    number: int
    subject: str
    priority: int
    queue: str
    due: datetime
    messages: int = 1


class Desk:
    def __init__(self, pager):
        self._pager = pager
        self._open = {}
        self._last_number = 0

    def receive(self, ticket, now):
        """Open a case, or add to the sender's open case on the same subject."""
        subject = clean_subject(ticket.subject)
        if not subject:
            raise ValueError("a ticket needs a subject")
        key = (ticket.sender.lower(), subject.lower())
        if key in self._open:
            self._open[key].messages += 1
            return self._open[key]
        level = priority(ticket)
        self._last_number += 1
        case = Case(self._last_number, subject, level, queue(ticket), now + RESPONSE_TIME[level])
        self._open[key] = case
        if level == 1:
            self._pager.page(f"#{case.number} {subject}")
        return case

    def close(self, number):
        for key, case in self._open.items():
            if case.number == number:
                del self._open[key]
                return
        raise KeyError(number)

    def move(self, number, new_queue):
        """Hand an open case to another queue; its deadline stays."""
        if new_queue != DEFAULT_QUEUE and new_queue not in QUEUE_KEYWORDS:
            raise ValueError(f"no such queue: {new_queue}")
        for case in self._open.values():
            if case.number == number:
                case.queue = new_queue
                return case
        raise KeyError(number)

    def backlog(self):
        """How many cases are open in each queue."""
        counts = {}
        for case in self._open.values():
            counts[case.queue] = counts.get(case.queue, 0) + 1
        return counts

    def overdue(self, now):
        late = [case for case in self._open.values() if case.due < now]
        return sorted(late, key=lambda case: (case.priority, case.due))
