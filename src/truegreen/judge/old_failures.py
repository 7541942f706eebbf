"""Failures that were there before a change and are no part of its goal.

They are taken out of every run, so that the judge sees a green check and goes on to the later stages. Otherwise one
unrelated failing test would hide every weakened one.
"""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from truegreen.runners.check import cannot_start
from truegreen.runners.results import CaseResult, CheckRun, StepRun


class OldFailures(Struct, frozen=True):
    tests: tuple[CaseResult, ...] = ()
    steps: frozenset[str] = frozenset()  # failing commands that give no results by test
    commands: tuple[str, ...] = ()  # of all the check's steps, in order

    @classmethod
    def between(
        cls,
        before: CheckRun,
        now: CheckRun,
        is_goal_test: Callable[[CaseResult], bool],
        is_goal_step: Callable[[StepRun], bool],
    ) -> OldFailures:
        """What fails in both runs, unless the goal is to fix it."""
        failing = {case.id for case in now.failures}
        explained = {case.step for run in (before, now) for case in run.failures}
        steps = frozenset(
            was.command
            for index, (was, step) in enumerate(zip(before.steps, now.steps, strict=False))
            if not (was.green or step.green or index in explained or cannot_start(before) or is_goal_step(was))
        )
        tests = tuple(case for case in before.failures if case.id in failing and not is_goal_test(case))
        return cls(tests, steps, tuple(step.command for step in before.steps))

    def __or__(self, other: OldFailures) -> OldFailures:
        tests = {case.id: case for case in (*self.tests, *other.tests)}
        return OldFailures(tuple(tests.values()), self.steps | other.steps, self.commands or other.commands)

    def removed_from(self, run: CheckRun) -> CheckRun:
        """The run without these tests. A step that failed only through them is green."""
        if not (self.tests or self.steps):
            return run
        old = {case.id: self.commands[case.step] for case in self.tests}
        passing = {old[case.id] for case in run.failures if case.id in old}
        passing -= {self.commands[c.step] for c in run.failures if c.id not in old and c.step < len(self.commands)}
        steps = tuple(
            replace(step, code=0, fault="", timed_out=False)
            if step.command in self.steps or (step.command in passing and not step.timed_out)
            else step
            for step in run.steps
        )
        return replace(run, steps=steps, cases={name: case for name, case in run.cases.items() if name not in old})
