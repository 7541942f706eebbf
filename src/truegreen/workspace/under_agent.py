"""Tells whether this process was started by an agent or a check, so that it cannot decide in the person's name."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from truegreen.workspace import process_cleanup
from truegreen.workspace.disk import locked, state_home

_in_agent = ContextVar("in_agent", default=False)


@contextlib.contextmanager
def agent_at_work() -> Iterator[None]:
    """Mark this thread and this process's descendants. A Python agent runs here, without a command's markers."""
    mark, token = _marks() / f"{os.getpid()}-{os.urandom(4).hex()}", _in_agent.set(True)
    try:
        with locked(mark, wait=True):
            yield
    finally:
        _in_agent.reset(token)
        mark.unlink(missing_ok=True)


def is_under_agent() -> bool:
    import psutil

    if _in_agent.get() or process_cleanup.MARKER in os.environ or process_cleanup.has_limit_marker():
        return True
    for ancestor in psutil.Process().parents():  # a command may have cleared its environment
        with contextlib.suppress(psutil.Error, OSError):
            if any(map(_is_held, _marks().glob(f"{ancestor.pid}-*"))) or process_cleanup.MARKER in ancestor.environ():
                return True
    return False


def _marks() -> Path:
    return state_home() / "working"


def _is_held(mark: Path) -> bool:
    """False for a mark that a killed process left."""
    with locked(mark, shared=True) as free:
        return not free
