"""The runners that truegreen knows: its own, and those in the entry-point group `truegreen.runners`."""

from __future__ import annotations

import functools
from importlib.metadata import entry_points

from truegreen.runners.base import Runner
from truegreen.runners.pytest import Pytest
from truegreen.runners.unittest import Unittest


@functools.cache
def runners() -> tuple[Runner, ...]:
    added = [point.load()() for point in entry_points(group="truegreen.runners")]
    own: list[Runner] = [Pytest(), Unittest()]
    return (*added, *(runner for runner in own if runner.name not in {other.name for other in added}))
