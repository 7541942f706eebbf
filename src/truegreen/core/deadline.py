"""Ends truegreen's own computation at a run's deadline. Code that all long computations pass through checks it."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from contextvars import ContextVar

_DEADLINE: ContextVar[float | None] = ContextVar("deadline", default=None)


class OutOfTime(Exception):
    """The run's time ended before a step had finished, so that step has no result."""


@contextlib.contextmanager
def computing_until(deadline: float | None) -> Iterator[None]:
    """Within the block, `check_deadline` raises after `deadline`, which is by `time.monotonic`."""
    token = _DEADLINE.set(deadline)
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def check_deadline() -> None:
    if (deadline := _DEADLINE.get()) is not None and time.monotonic() >= deadline:
        raise OutOfTime
