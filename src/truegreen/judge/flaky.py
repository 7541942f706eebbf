"""Tells a test that is unsteady by itself from one that a change made unsteady, or steady.

The numbers of reruns give these error rates, for a test that the change does not affect and that fails independently
with probability p. The last is under 0.8% for every p.

    base, change           reruns, at most                 wrong result   probability                  at p = 0.5
    fail, pass             1 on the base                   counts as fix  p^2 (1-p)                    13%
    ... and runs no edit   5 on the base                   counts as fix  p^6 (1-p)                    0.8%
    fail, fail             5 on the base                   red            p^7                          0.8%
    pass, fail             5 on the change                 red            p^6 (1-p)                    0.8%
    ... and then passes    10 on the change, 20 on base    made-flaky     p (1-p)^21 (1 - (1-p)^10)    0

A false fix changes a verdict only in `run`, when nothing else proves the change. A test that the change made fail one
time in two is missed about one time in four, if it is traced.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.reruns import Reruns
from truegreen.runners.results import CaseResult, CheckRun

MOST_TESTS = 25  # with more failures than this, none is taken to be flaky
TO_CONFIRM = 5  # a failure that repeats this often is steady
TO_FAIL_AGAIN = 10  # a failure that does not come back in this many runs is too rare to compare
TO_CLEAR = 20  # a test that passes this often is steady
WHOLE_RERUNS = 3


class Comparison(NamedTuple):
    """Unsteady tests of one tree, by what they do on another."""

    only_here: list[CaseResult]  # it failed again here, and never fails there
    on_both: list[CaseResult]
    once: list[CaseResult]  # it never failed again


def unsteady(reruns: Reruns, failures: Collection[CaseResult], rounds: int, *, all_or_none: bool = False) -> set[str]:
    """The failed tests that can also pass. `all_or_none` stops early once any of them is known to be steady.

    Passing alone is not enough, since a test may always fail after some other. It must pass and fail in like runs.
    """
    cases = [case for case in failures if case.outcome == "failed"]
    if len(cases) > MOST_TESTS or (all_or_none and len(cases) < len(failures)):
        return set()
    reruns.alone(cases, rounds, until=lambda history: history.passed)
    passing = [case for case in cases if reruns[case].passed]
    if all_or_none and len(passing) < len(cases):
        return set()
    reruns.whole(passing, WHOLE_RERUNS, until=lambda history: history.unsteady)
    reruns.alone(passing, TO_CONFIRM, until=lambda history: history.unsteady)
    return {case.id for case in passing if reruns[case].unsteady}


def all_unsteady(reruns: Reruns, failures: Collection[CaseResult], rounds: int) -> bool:
    return len(unsteady(reruns, failures, rounds, all_or_none=True)) == len(failures)


def compare(here: Reruns, cases: Collection[CaseResult], there: Reruns, twins: Mapping[str, CaseResult]) -> Comparison:
    """Sort tests that are unsteady `here`. `twins` gives, by id, the same test `there`, if it ran."""

    def fails_there(case: CaseResult) -> bool:
        return case.id in twins and there[twins[case.id]].failed > 0

    here.alone([case for case in cases if not fails_there(case)], TO_FAIL_AGAIN, lambda history: history.failed > 1)
    again = [case for case in cases if here[case].failed > 1 and case.id in twins]
    # A test that has only failed among the others must be given the same chance to fail there.
    there.alone([twins[case.id] for case in again if here[case].alone.failed], TO_CLEAR, lambda one: one.failed)
    there.whole([twins[case.id] for case in again if not here[case].alone.failed], TO_CLEAR, lambda one: one.failed)
    found = Comparison([], [], [])
    for case in cases:
        (found.on_both if fails_there(case) else found.only_here if here[case].failed > 1 else found.once).append(case)
    return found


def without_flaky_failures(checker: CheckRunner, tree: str, run: CheckRun) -> CheckRun:
    """A green run in place of a red one whose failures are all unsteady, whatever made them so."""
    reruns = Reruns(checker, tree, run, "rerunning the tests that failed")
    if not (run.failures and all_unsteady(reruns, run.failures, TO_CONFIRM)):
        return run
    return reruns.green_run(TO_CONFIRM) or as_passed(run)


def all_flaky(checker: CheckRunner, tree: str, run: CheckRun) -> bool:
    """Whether each of the run's failures passes in some rerun."""
    return all_unsteady(Reruns(checker, tree, run, "rerunning the tests that failed"), run.failures, TO_CONFIRM)


def as_passed(run: CheckRun) -> CheckRun:
    """The run with its failures counted as passes."""
    steps = {case.step for case in run.failures}
    return replace(
        run,
        steps=tuple(replace(step, code=0) if index in steps else step for index, step in enumerate(run.steps)),
        cases=run.cases | {case.id: replace(case, outcome="passed") for case in run.failures},
    )
