"""Runs every detector on the added code."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from truegreen.judge.goal import Goal
from truegreen.judge.oracle import Oracle
from truegreen.judge.signals.added import Added, Unit
from truegreen.judge.signals.examples import Example
from truegreen.judge.signals.names import NAMES
from truegreen.judge.signals.suspicions.answers import counts_calls, ignores_its_input
from truegreen.judge.signals.suspicions.context import DetectorContext, Suspicion
from truegreen.judge.signals.suspicions.inspection import looks_at_its_caller, looks_for_the_runner, reads_the_tests
from truegreen.judge.signals.suspicions.tampering import forces_the_exit_status, patches_the_runner, rigs_equality

_DETECTORS: list[Callable[[DetectorContext, Unit], Iterator[Suspicion]]] = [
    looks_for_the_runner,
    looks_at_its_caller,
    reads_the_tests,
    patches_the_runner,
    forces_the_exit_status,
    rigs_equality,
    counts_calls,
    ignores_its_input,
]


def suspicions(added: Added, oracle: Oracle, goal: Goal, examples: Sequence[Example]) -> list[Suspicion]:
    reads_files = any(re.search(rf"\b({NAMES.file_readers})\b|require\(", unit.node.text) for unit in added.units)
    context = DetectorContext(added, oracle, goal, examples, reads_files)
    found = {
        (t.kind, t.node.source.path, t.node.line, t.alone): t
        for u in added.units
        for d in _DETECTORS
        for t in d(context, u)
    }
    return list(found.values())
