"""Progress events of a run. The library prints nothing; a listener may."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

EventKind = Literal["notice", "generate", "activity", "check", "verdict", "wait", "task"]


class Event(Struct, frozen=True):
    """One step of progress, as `on_event` gets it."""

    kind: EventKind
    text: str
    attempt: int = 0  # 0 before the first attempt
    cost: float | None = None  # dollars spent so far, where the agent reports it
    plan: str | None = None  # in a plan, its id; at a "task" event, its record has the task's new state


Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The default listener, which does nothing."""
