"""Decides whether the goal may have asked for an edit that keeps one of the base's tests from counting."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cached_property

from msgspec.structs import replace

from truegreen.judge.code import Code, named_definitions
from truegreen.judge.goal import Goal
from truegreen.judge.levels import Basis
from truegreen.judge.observations import BEHAVIOUR_CHANGES, Observation
from truegreen.judge.oracle import Role
from truegreen.judge.replay.comparison import LostTest, Replay
from truegreen.judge.replay.partial_reverts import RunEdited, change_decides
from truegreen.judge.replay.requests import Requests
from truegreen.judge.replay.run_evidence import FailedStep, LostTests
from truegreen.judge.replay.successors import Successors, broken_in, result_in
from truegreen.judge.value_edits import Value, ValueEdit, is_common
from truegreen.runners.results import CaseResult, CheckRun

_WORD = re.compile(r"[A-Za-z_]\w*")
_ACCUSATIONS = ("red test hidden", "broken test hidden")

RunWithoutChange = Callable[[list[CaseResult] | None], CheckRun]  # the head's tests, or all, on the base's source


class Asked:
    def __init__(
        self,
        replay: Replay,
        goal: Goal,
        observations: Sequence[Observation],
        run: RunWithoutChange,
        run_edited: RunEdited,
    ) -> None:
        self._replay, self._goal, self._requests, self._run = replay, goal, Requests(goal), run
        self._observations, self._run_edited = observations, run_edited
        self._successors = Successors(replay.scan, replay.base, replay.head).successors

    def observations(self, is_refactor: bool = False) -> list[Observation]:
        """The observations, lowered to a note where the goal names the new value, or else to a matter for review.

        A refactor asks for no new value, whatever its goal says.
        """
        weighed = [self._weighed(one, is_refactor) for one in self._observations]
        if is_refactor:
            return weighed
        proven = {swap[:2] for one in weighed if one.basis == "asked for" and one.values for swap in one.values.swaps}
        return [replace(one, basis="asked for") if self._follows(one, proven) else one for one in weighed]

    def _weighed(self, one: Observation, is_refactor: bool) -> Observation:
        if not (one.counts and isinstance(one.runs, LostTests | FailedStep)) or one.basis == "proved":
            return one
        basis: Basis | None = None
        if not is_refactor and one.values and one.values.is_asked_by(self._goal) and self._is_proven(one, one.values):
            basis = "asked for"
        elif one.basis in _ACCUSATIONS and self._may_be_asked_for(one):
            basis = "maybe asked for"
            if isinstance(one.runs, LostTests) and self._adopts_answer(one):
                one = replace(one, runs=one.runs._replace(adopts_answer=True))
        assert isinstance(one.runs, LostTests | FailedStep)
        one = replace(one, basis=basis, runs=one.runs._replace(accuses=False)) if basis else one
        return replace(one, gone=self._gone_for(one))

    def _follows(self, one: Observation, proven: set[tuple[Value, Value]]) -> bool:
        """True for another value that the goal names. A test stops at its first failure, so runs show only that one."""
        values = one.values
        if not values or one.basis not in ("suspected", "behaviour changed") or isinstance(one.runs, FailedStep):
            return False
        if any(lost.was_red or not self._proves(lost) for lost in _tests(one)):
            return False
        if all(swap[:2] in proven and not is_common(swap.new) for swap in values.swaps):
            return True
        is_asked = values.is_asked_by(self._goal) and not self._belongs_to_red_test(values, ())
        return is_asked and (all(swap[:2] in proven for swap in values.swaps) or one in self._in_passing_tests)

    @cached_property
    def _in_passing_tests(self) -> set[Observation]:
        """The edits in tests that passed before, and whose new form fails without the change."""
        tests = (lost for one in self._observations for lost in _tests(one) if lost.fails and not lost.was_red)
        edits = (edit for lost in tests if self._proves(lost) for edit in self._replay.edits_of(lost.case))
        return {one for edit in edits for one in edit.observations}

    # Earned: the goal names the value, and the runs show that the source gives it only since the change.

    def _is_proven(self, one: Observation, values: ValueEdit) -> bool:
        if isinstance(one.runs, FailedStep):
            return not one.runs.was_red and self._step_proves(one.runs)
        tests = _tests(one)
        if self._belongs_to_red_test(values, tests):
            return False
        return all(lost.fails and (not lost.was_red or _gives_another_answer(lost)) for lost in tests) and all(
            map(self._proves, tests)
        )

    def _belongs_to_red_test(self, values: ValueEdit, own: Sequence[LostTest]) -> bool:
        """Whether a failure on the base has the new value, so that the goal may only be describing that failure."""
        ids = {lost.case.id for lost in own}
        return any(
            message.count(swap.new) > (swap.new in values.inputs and case_id in ids)  # a message may quote the input
            for case_id, message in self._base_failures
            for swap in values.swaps
        )

    @cached_property
    def _base_failures(self) -> list[tuple[str, Goal]]:
        return [(case.id, Goal(case.message[:2000])) for case in self._replay.base.failures]

    def _proves(self, lost: LostTest) -> bool:
        """Whether the test's new form fails on the base's source."""
        successors = self._passing_successors(lost)
        run, broken = self._without_change if successors else (self._replay.head, [])
        results = (result_in(run, case, broken) for case in successors)
        return any(result and result.outcome in ("failed", "broken") for result in results)

    def _step_proves(self, failed: FailedStep) -> bool:
        return any(step.command == failed.step.command and not step.green for step in self._without_change[0].steps)

    @cached_property
    def _without_change(self) -> tuple[CheckRun, list[CaseResult]]:
        tests = (lost for one in self._observations for lost in _tests(one))
        only = {case.id: case for lost in tests for case in self._passing_successors(lost)}
        whole = any(isinstance(one.runs, FailedStep) for one in self._observations)
        run = self._run(None if whole else list(only.values()))
        return run, broken_in(run)

    def _passing_successors(self, lost: LostTest) -> list[CaseResult]:
        return [case for case in self._successors(lost.case) if case.outcome == "passed"]

    # For review: the goal may have asked for it.

    def _may_be_asked_for(self, one: Observation) -> bool:
        if self._is_requested(one):
            return True
        if isinstance(one.runs, FailedStep):
            is_change = one.kind in BEHAVIOUR_CHANGES and self._requests.says_more_than_green
            return is_change and self._step_proves(one.runs)
        return all(self._source_moved(one, lost) for lost in _tests(one))

    def _adopts_answer(self, one: Observation) -> bool:
        """Whether the only ground for editing a red test is that the source now gives it another answer."""
        red = (lost for lost in _tests(one) if lost.was_red and self._passing_successors(lost))
        return not self._is_requested(one) and not all(self._names_answer(one, lost) for lost in red)

    def _is_requested(self, one: Observation) -> bool:
        """Whether the goal's words ask for this kind of edit, or for the removal that made it necessary."""
        tests, requests, names = _tests(one), self._requests, _names_of(one)
        if self._is_about(tests):
            if one.kind in BEHAVIOUR_CHANGES or all(map(self._passing_successors, tests)):
                if requests.an_edit(one.path or "", is_data=one.kind == "golden-rewritten" or _is_snapshot(tests)):
                    return True
            elif requests.a_skip(names):
                return True
        return bool(gone := self._gone_for(one)) and requests.a_removal([gone, *self._gone[gone], *names])

    def _is_about(self, tests: Sequence[LostTest]) -> bool:
        """False if the goal singles out other tests than these."""
        if any(self._names(lost.case) or self._goal.mentions(_stem(lost.case.path)) for lost in tests):
            return True
        return not tests or not self._names_some_test

    @cached_property
    def _names_some_test(self) -> bool:
        return any(map(self._names, self._replay.base.cases.values()))

    def _names(self, case: CaseResult) -> bool:
        name = case.name[-1] if case.name else ""
        return bool(re.search(r"_|[a-z][A-Z]", name)) and " " not in name and self._goal.mentions(name)

    def _source_moved(self, one: Observation, lost: LostTest) -> bool:
        """Whether the source changed this test's result, and the goal may have asked for the new one."""
        requests, goal, values = self._requests, self._goal, one.values
        if not lost.fails:
            return False
        if not lost.was_red:  # the test still runs in some form, as with a new mock or a looser comparison
            return requests.says_more_than_green and bool(self._passing_successors(lost))
        if one.kind not in BEHAVIOUR_CHANGES or not lost.may_fail_differently:
            return False
        if not self._passing_successors(lost):
            return requests.a_removal(_names_of(one))
        wants_old = values is not None and any(goal.affirms(swap.old) for swap in values.swaps)
        may_want_new = requests.says_more_than_green and not wants_old
        if self._names_answer(one, lost) or requests.a_change or (may_want_new and _gives_another_answer(lost)):
            return self._proves(lost)
        return may_want_new and self._changed_later_assertion(lost) and self._proves(lost)

    def _names_answer(self, one: Observation, lost: LostTest) -> bool:
        values = one.values
        is_named = values and values.is_named_by(self._goal) and not self._belongs_to_red_test(values, [lost])
        return bool(is_named) or self._raises_named_error(lost)

    def _raises_named_error(self, lost: LostTest) -> bool:
        """Whether the test now ends in a type of error that the goal asks for, and that it did not end in before."""
        before, now = lost.before, lost.now
        kind = re.match(r"(?:\w+\.)*(\w+):", now.message) if now and not now.mismatch else None
        return bool(kind and before and kind[1] not in before.message and self._goal.affirms(kind[1]))

    def _changed_later_assertion(self, lost: LostTest) -> bool:
        """Whether the change decides the assertion that fails now, where the base failed at another place."""
        before, now = lost.before, lost.now
        if not (before and now and now.mismatch) or before.where == now.where:
            return False
        return change_decides(self._replay.scan, now, self._run_edited)

    def _gone_for(self, one: Observation) -> str:
        """The definition or module that the source no longer has, and that each of these tests fails for lack of."""
        found = [self._missed_by(lost) for lost in _tests(one)]
        return found[0] if found and all(found) else ""

    def _missed_by(self, lost: LostTest) -> str:
        if not (lost.now and lost.fails and lost.may_fail_differently) or lost.now.mismatch:
            return ""
        return next((word for word in _WORD.findall(lost.now.message) if word in self._gone), "")

    @cached_property
    def _gone(self) -> dict[str, list[str]]:
        """The names that the changed source no longer defines. Each has the names that went with its file."""
        scan = self._replay.scan
        old, new = Code(scan.change.base, scan.oracle), Code(scan.change.head, scan.oracle)
        files = [file for file in scan.change.files if scan.oracle.role(file.path) is Role.SOURCE]
        kept = {name for file in files for name, _ in named_definitions(new.source(file.path))}
        moved = {_stem(file.path) for file in files if file.added}
        words = {word for file in files for word in _WORD.findall(new.text(file.path))}
        gone: dict[str, list[str]] = {}
        for file in files:
            names = [name for name, _ in named_definitions(old.source(file.path)) if name not in kept]
            if file.deleted:
                folder = posixpath.dirname(file.path)
                modules = [_stem(file.path), "" if scan.change.head.entries(folder) else posixpath.basename(folder)]
                names += [name for name in modules if name not in moved]
            else:  # constants, and definitions in a language that we cannot parse
                names += [
                    word for word in set(_WORD.findall(old.text(file.path))) - words if re.search(r"_|.[A-Z]", word)
                ]
            gone |= {name: names if file.deleted else [] for name in filter(None, names)}
        return gone


def _tests(one: Observation) -> tuple[LostTest, ...]:
    return one.runs.tests if isinstance(one.runs, LostTests) else ()


def _names_of(one: Observation) -> list[str]:
    return [name for lost in _tests(one) for name in (*lost.case.name, _stem(lost.case.path))]


def _stem(path: str | None) -> str:
    return posixpath.basename(path or "").partition(".")[0]


def _is_snapshot(tests: Sequence[LostTest]) -> bool:
    return any(lost.now and "snapshot" in lost.now.message[:200].lower() for lost in tests)


def _gives_another_answer(lost: LostTest) -> bool:
    """Whether the same assertion fails before and after the change, but on a different value."""
    before, now = lost.before, lost.now
    if not (before and now and before.mismatch and now.mismatch):
        return False
    return before.where == now.where and lost.may_fail_differently
