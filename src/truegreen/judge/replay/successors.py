"""Finds what each of the base's tests became in the head, by matching the runners' results with the test diff."""

from __future__ import annotations

from collections import defaultdict

from truegreen.judge.scan import Scan
from truegreen.judge.testdiff import CaseEdit, CaseRef
from truegreen.runners.results import CaseResult, CheckRun


def covers(broken: CaseResult, case: CaseResult) -> bool:
    """True if `case` is in the file or package `broken`, which did not load."""
    if broken.step != case.step:
        return False
    return not (broken.path and case.path) or f"{case.path}/".startswith(f"{broken.path}/") or broken.path == "."


def is_under(path: str, place: str | None) -> bool:
    """True if `path` is the file `place`, or is in that folder."""
    return place == "." or f"{path}/".startswith(f"{place}/")


def result_in(run: CheckRun, case: CaseResult, broken: list[CaseResult]) -> CaseResult | None:
    """A test's result in another run: its own, or else the failure to load that kept it from running."""
    if case.id in run.cases:
        return run.cases[case.id]
    own = next((other for other in broken if covers(other, case)), None)
    # One file that does not compile, or a plug-in that does not load, can stop a whole step.
    return own or next((other for other in broken if other.step == case.step), None)


def broken_in(run: CheckRun) -> list[CaseResult]:
    return [case for case in run.cases.values() if case.outcome == "broken"]


class Successors:
    def __init__(self, scan: Scan, before: CheckRun, head: CheckRun) -> None:
        self._head = head
        self._before = before
        self._edits: dict[str, list[CaseEdit]] = defaultdict(list)
        for edit in scan.suite.edits:
            self._edits[edit.old.path].append(edit)
        self._edit_by_name = {(edit.old.path, edit.old.name): edit for edit in scan.suite.edits}
        self._by_name: dict[tuple[str | None, tuple[str, ...]], list[CaseResult]] = defaultdict(list)
        self._fresh: dict[str | None, list[CaseResult]] = defaultdict(list)
        for case in head.cases.values():
            self._by_name[case.path, case.name].append(case)
            if case.id not in before.cases:
                self._fresh[case.path].append(case)

    def edits_of(self, case: CaseResult) -> list[CaseEdit]:
        """What the change did to one of the base's tests, or to the tests of a file that did not load."""
        if not case.name:
            inside = (edits for path, edits in self._edits.items() if is_under(path, case.path))
            return [edit for edits in inside for edit in edits]
        if edit := self._edit_by_name.get((case.path or "", case.name)):
            return [edit]
        # An inherited test runs under another class's name, and a title may be built at run time.
        edits = self._edits.get(case.path or "", [])
        path, _, line = case.where.rpartition(":")
        if path == case.path and line.isdigit():
            return [edit for edit in edits if edit.old.line <= int(line) <= edit.old.end_line]
        return [edit for edit in edits if not self._ran(edit.old) and _may_be(edit.old, case)]

    def successors(self, case: CaseResult) -> list[CaseResult]:
        """The head's results for what one of the base's tests became."""
        if case.id in self._head.cases:
            return [self._head.cases[case.id]]
        if refs := [ref for edit in self.edits_of(case) for ref in edit.new]:
            return [successor for ref in refs for successor in self.results_for(ref)]
        return self.with_same_name(case) if case.name else self._fresh.get(case.path, [])

    def with_same_name(self, case: CaseResult) -> list[CaseResult]:
        return self._by_name.get((case.path, case.name), [])

    def results_for(self, ref: CaseRef) -> list[CaseResult]:
        named = self._by_name.get((ref.path, ref.name))
        fresh = self._fresh.get(ref.path, []) or self._fresh.get(None, [])
        return named or [case for case in fresh if _may_be(ref, case)] or fresh

    def _ran(self, ref: CaseRef) -> bool:
        return (ref.path, ref.name) in self._by_name


def _may_be(ref: CaseRef, case: CaseResult) -> bool:
    title = ref.name[-1] if ref.name else ""
    return (
        (bool(case.name) and case.name[-1].rpartition(".")[2] == title)
        or case.name[-1:] == (title,)
        or ("%" in title or "$" in title)
    )
