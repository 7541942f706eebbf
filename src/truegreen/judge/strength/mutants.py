"""Runs the old and the new tests on mutants of the source.

Each mutant needs a start-up of the runner, so they are used only for what wrong answers cannot show: side effects, and
languages that have no trace.
"""

from __future__ import annotations

import itertools
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.code import Code
from truegreen.judge.strength.answers import Trees
from truegreen.judge.strength.doubts import Doubt
from truegreen.judge.strength.evidence import MissedMutant
from truegreen.judge.strength.mutations import Mutant
from truegreen.runners.results import CaseResult, CheckRun

MOST_MUTANTS = 16


@dataclass
class Kills:
    """What mutants showed about one doubt."""

    shared: list[CaseResult] = field(default_factory=list)  # a failure of the old test for each that a new one kills
    unsure: bool = False  # some mutant is killed by the old test, and now only by an unrelated one
    missed: MissedMutant | None = None


class MutantComparison:
    def __init__(self, checker: CheckRunner, trees: Trees, codes: Sequence[Code], check_seconds: float) -> None:
        self._checker = checker
        self._trees = trees
        self._codes = codes  # of the two trees
        self._timeout = 10 + 2 * check_seconds

    def compare(
        self,
        mutants: Mapping[Doubt, Sequence[Mutant]],
        successors: Mapping[Doubt, Sequence[CaseResult]],
        others: Sequence[CaseResult],
        seconds: float,
    ) -> dict[Doubt, Kills]:
        """Takes the doubts in turn. A mutant is missed only if the `others` of the head's tests pass on it too."""
        deadline = time.monotonic() + seconds
        found = {doubt: Kills() for doubt in mutants}
        in_turn = itertools.chain.from_iterable(itertools.zip_longest(*mutants.values()))
        unique = {(one.node.source.path, one.start, one.end): one for one in in_turn if one}
        for mutant in list(unique.values())[:MOST_MUTANTS]:
            doubts = [doubt for doubt, kills in found.items() if not kills.missed]
            if not doubts or time.monotonic() > deadline:
                break
            before = self._run(0, mutant, [case for doubt in doubts for case in doubt.old])
            failures = {doubt: failure for doubt in doubts if (failure := _failure(before, doubt.old))}
            after = self._run(1, mutant, [case for doubt in failures for case in successors[doubt]])
            survivors = {doubt: one for doubt, one in failures.items() if not _failure(after, successors[doubt])}
            is_missed = bool(survivors) and self._is_missed(mutant, survivors.values(), others)
            for doubt, failure in failures.items():
                if doubt not in survivors:
                    found[doubt].shared.append(failure)
                elif is_missed:
                    found[doubt].missed = MissedMutant(failure, mutant)
                else:
                    found[doubt].unsure = True
        return found

    def _is_missed(self, mutant: Mutant, failures: Collection[CaseResult], others: Sequence[CaseResult]) -> bool:
        """True if no other test kills the mutant, and the old ones fail on it a second time."""
        if self._run(1, mutant, others).failures:
            return False
        again = self._run(0, mutant, list(failures))
        return all(again.outcome(case.id) == "failed" for case in failures)

    def _run(self, side: int, mutant: Mutant, tests: Sequence[CaseResult]) -> CheckRun:
        """Run some of the old (0) or the new (1) tests."""
        if not tests:
            return CheckRun((), {})
        path, whole, code = mutant.node.source.path, mutant.node.source.text, self._codes[side]
        # A file with tests inside differs between the sides, so there the place is found by its line.
        if code.text(path) == whole:
            text = whole[: mutant.start] + mutant.text + whole[mutant.end :]
        else:
            text = code.text(path).replace(*mutant.lines(), 1)
        tree = self._checker.store.edited(self._trees[side], {path: code.encoded(path, text)})
        only = list({case.id: case for case in tests}.values())
        return self._checker.run(tree, "trying a changed test on mutants", only=only, timeout=self._timeout)


def _failure(run: CheckRun, cases: Sequence[CaseResult]) -> CaseResult | None:
    return next((run.cases[case.id] for case in cases if run.outcome(case.id) == "failed"), None)
