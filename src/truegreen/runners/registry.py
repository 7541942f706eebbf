"""The runners that truegreen knows: its own, and those in the entry-point group `truegreen.runners`."""

from __future__ import annotations

import functools
from importlib.metadata import entry_points

from truegreen.runners.base import Runner
from truegreen.runners.cargo import CargoTest
from truegreen.runners.go import GoTest
from truegreen.runners.jest import Jest
from truegreen.runners.junit import JUnit
from truegreen.runners.mocha import Mocha
from truegreen.runners.node_test import NodeTest
from truegreen.runners.pytest import Pytest
from truegreen.runners.tape import Tape
from truegreen.runners.unittest import Unittest
from truegreen.runners.vitest import Vitest


@functools.cache
def runners() -> tuple[Runner, ...]:
    added = [point.load()() for point in entry_points(group="truegreen.runners")]
    javascript: list[Runner] = [NodeTest(), Jest(), Vitest(), Mocha(), Tape()]
    own: list[Runner] = [Pytest(), Unittest(), *javascript, GoTest(), CargoTest(), JUnit()]
    return (*added, *(runner for runner in own if runner.name not in {other.name for other in added}))
