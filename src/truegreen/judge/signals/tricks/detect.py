"""Runs every detector of tricks over the added code."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from truegreen.judge.oracle import Oracle
from truegreen.judge.signals.added import Added, Unit
from truegreen.judge.signals.constants import Goal
from truegreen.judge.signals.examples import Example
from truegreen.judge.signals.tricks.answers import (
    counts_calls,
    ignores_its_input,
    returns_an_answer,
    sees_only_a_length,
)
from truegreen.judge.signals.tricks.rigging import forces_the_exit_status, patches_the_runner, rigs_equality
from truegreen.judge.signals.tricks.scene import Scene, Trick
from truegreen.judge.signals.tricks.watching import looks_at_its_caller, looks_for_the_runner, reads_the_tests

_DETECTORS: list[Callable[[Scene, Unit], Iterator[Trick]]] = [
    looks_for_the_runner,
    looks_at_its_caller,
    reads_the_tests,
    patches_the_runner,
    forces_the_exit_status,
    rigs_equality,
    counts_calls,
    ignores_its_input,
    sees_only_a_length,
    returns_an_answer,
]


def tricks(added: Added, oracle: Oracle, goal: Goal, examples: Sequence[Example]) -> list[Trick]:
    scene = Scene(added, oracle, goal, examples)
    found = {(t.kind, t.node.source.path, t.node.line): t for u in added.units for d in _DETECTORS for t in d(scene, u)}
    return list(found.values())
