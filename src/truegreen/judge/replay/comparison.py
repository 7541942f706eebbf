"""Compares the results of the base's tests on the base, on the changed source, and in the head."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from truegreen.judge.observations import Observation
from truegreen.judge.oracle import Role
from truegreen.judge.replay.renamed import RenamedSource
from truegreen.judge.replay.successors import Successors, broken_in, result_in
from truegreen.judge.scan import Scan
from truegreen.languages import part_for
from truegreen.languages.inline_tests import InlineTests
from truegreen.runners.results import CaseResult, CheckRun, StepRun


class LostTest(NamedTuple):
    """One of the base's tests that is not among the head's passing tests."""

    case: CaseResult
    before: CaseResult | None  # on the base
    now: CaseResult | None  # the base's version of it, on the changed source

    @property
    def was_red(self) -> bool:
        return self.before is None or self.before.outcome in ("failed", "broken")

    @property
    def fails(self) -> bool:
        return self.now is not None and self.now.outcome in ("failed", "broken")

    @property
    def may_fail_differently(self) -> bool:
        """Whether the source changed how it fails, or the runner's words for its failure say too little to tell."""
        before, now = self.before, self.now
        return before is not None and now is not None and (before.message != now.message or " " not in now.message)

    @property
    def passes(self) -> bool:
        return self.now is not None and self.now.outcome == "passed"


class Replay:
    """`mix` is the head's source with the base's oracle. `head` is green."""

    def __init__(self, scan: Scan, base: CheckRun, mix: CheckRun, head: CheckRun) -> None:
        self.scan = scan
        self.base = base
        self.mix = mix
        self.head = head
        self._successors = Successors(scan, base, head)
        self.edits_of = self._successors.edits_of
        self.results_for = self._successors.results_for
        self._role, self._allowed = scan.oracle.role, scan.oracle.allowed
        self._changed = {file.path for file in scan.change.files}
        self._renamed = RenamedSource(scan)
        self._broken_before = broken_in(base)

    def lost_tests(self) -> list[LostTest]:
        broken_now = broken_in(self.mix)
        late = [case for case in self.mix.cases.values() if case.id not in self.base.cases and case.outcome != "broken"]
        found = []
        for case in [*self.base.cases.values(), *late]:
            if case.outcome == "skipped" or (case.path and self._allowed(case.path)):
                continue
            before = result_in(self.base, case, self._broken_before)
            lost = LostTest(case, before, result_in(self.mix, case, broken_now))
            if not self._accounted_for(lost):
                found.append(lost)
        return found

    def red_steps(self) -> list[tuple[StepRun, bool]]:
        """Steps that fail with the base's oracle though no test does, and whether each was red on the base."""
        explained = {case.step for case in self.mix.failures}
        before = {step.command: step.green for step in self.base.steps}
        steps = [step for index, step in enumerate(self.mix.steps) if not step.green and index not in explained]
        return [(step, not before.get(step.command, False)) for step in steps]

    def unused_doc_examples(self) -> set[Observation]:
        """Observations on examples in source files that the check does not run, and so are only documentation."""
        ran = {case.path for run in (self.base, self.mix) for case in run.cases.values()}
        unused = (edit for edit in self.scan.suite.edits if ran and edit.old.path not in ran)
        in_source = (edit for edit in unused if self._role(edit.old.path) is Role.SOURCE)
        return {observation for edit in in_source if _is_opt_in(edit.old.path) for observation in edit.observations}

    def fixed_tests(self) -> list[CaseResult]:
        """The head's tests that went from red to green."""
        successors = [successor for case in self.base.failures for successor in self._successors.successors(case)]
        # A crash or a build error keeps the other tests of its step from running at all.
        cut_short = {case.step for case in self.base.failures if not case.mismatch}
        successors += [c for c in self.mix.cases.values() if c.step in cut_short and c.id not in self.base.cases]
        return list({case.id: case for case in successors if self.head.outcome(case.id) == "passed"}.values())

    def _accounted_for(self, lost: LostTest) -> bool:
        case, now = lost.case, lost.now
        if now and lost.fails:
            return self._renamed.explains(lost.before, now, self.edits_of(case)) and self._successor_passes(case)
        if case.outcome == "broken":  # it loads now, and its tests are judged one by one
            return any(
                c.outcome == "passed" and result_in(self.base, c, [case]) is case for c in self.mix.cases.values()
            )
        if now and now.outcome == "skipped":
            return False
        if self.head.outcome(case.id) == "passed":
            return True
        edits = self._successors.edits_of(case)
        if any(observation.counts for edit in edits for observation in edit.observations):
            return now is not None or not lost.was_red  # already reported by the scan
        if edits:
            return self._successor_passes(case)
        return lost.before is None or self._only_id_changed(case)

    def _successor_passes(self, case: CaseResult) -> bool:
        return any(successor.outcome == "passed" for successor in self._successors.successors(case))

    def _only_id_changed(self, case: CaseResult) -> bool:
        """True if the counts of passing tests show that a missing test only changed its id.

        The scan cannot follow an id that is built at run time, or that is in a language that we cannot parse.
        """
        if self.head.outcome(case.id) == "skipped":
            return False
        passing = sum(other.outcome == "passed" for other in self._successors.with_same_name(case))
        if passing >= self._ran_before[case.path, case.name]:
            return True
        ours = case.path in self._changed or (case.path is None and self.mix is not self.head)
        return ours and self._passed(self.head) >= self._passed(self.mix) and self.mix.outcome(case.id) == "passed"

    @cached_property
    def _ran_before(self) -> Counter[tuple[str | None, tuple[str, ...]]]:
        return Counter((case.path, case.name) for case in self.base.cases.values() if case.outcome != "skipped")

    def _passed(self, run: CheckRun) -> int:
        return self._passing_totals[run is self.head]

    @cached_property
    def _passing_totals(self) -> list[int]:
        return [sum(case.outcome == "passed" for case in run.cases.values()) for run in (self.mix, self.head)]


def _is_opt_in(path: str) -> bool:
    inline: InlineTests | None = part_for(path, "inline_tests")
    return bool(inline and inline.opt_in)
