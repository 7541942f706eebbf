"""Finds the changes to tests that syntax could not show to be harmless, and whose old form still passes."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from truegreen.judge.code import Code
from truegreen.judge.observations import Observation
from truegreen.judge.oracle import Role, golden
from truegreen.judge.replay.comparison import Replay
from truegreen.judge.replay.run_evidence import LostTests
from truegreen.judge.scan import Scan
from truegreen.judge.testdiff import CaseEdit
from truegreen.judge.testdiff.evaluation import Assertion
from truegreen.runners.results import CaseResult


@dataclass(frozen=True, eq=False)
class Doubt:
    old: Sequence[CaseResult]  # the base's tests, as they passed on the changed source
    new: Sequence[CaseResult]  # what they seem to have become
    observations: Sequence[Observation]
    lost: Sequence[Assertion] = ()  # the old assertions in doubt; empty if syntax could not follow the test
    edit: CaseEdit | None = None

    @property
    def counts(self) -> bool:
        return any(one.counts for one in self.observations)


def doubts_in(replay: Replay, observations: Sequence[Observation], old_code: Code) -> list[Doubt]:
    """Those that keep the change from being earned come first."""
    finder = _Finder(replay, observations, old_code)
    found = list(finder.edited())
    owned = {one for doubt in found for one in doubt.observations}
    found += (doubt for one in observations if one not in owned for doubt in finder.no_longer_run(one))
    found += finder.unfollowed({case.id for doubt in found for case in doubt.old})
    allowed = replay.scan.oracle.allowed
    return sorted((one for one in found if not allowed(one.old[0].path or "")), key=lambda one: not one.counts)


def retired_data(scan: Scan, observations: Sequence[Observation]) -> set[Observation]:
    """The deletions of data that the changed tests named and no longer do. Those tests are in doubt in its place."""
    change = scan.change
    deleted = {file.path for file in change.files if file.deleted}
    tests = [file.path for file in change.files if scan.oracle.role(file.path) in (Role.TEST, Role.PLUGIN)]

    def is_retired(name: bytes) -> bool:
        before, after = (any(name in (side.read(path) or b"") for path in tests) for side in (change.base, change.head))
        return before and not after

    data = (one for one in observations if one.kind == golden.KIND and one.path in deleted and _is_open(one))
    return {one for one in data if is_retired(posixpath.basename(one.path or "").encode())}


class _Finder:
    def __init__(self, replay: Replay, observations: Sequence[Observation], old_code: Code) -> None:
        self._replay = replay
        self._code = old_code
        self._current = {_identity(one): one for one in observations}
        self._by_path: dict[str | None, list[CaseResult]] = defaultdict(list)
        for case in replay.mix.cases.values():
            if case.outcome != "skipped":
                self._by_path[case.path].append(case)

    def edited(self) -> Iterator[Doubt]:
        replay, suite = self._replay, self._replay.scan.suite
        edits = [edit for edit in suite.edits if edit.state != "kept"]
        results: dict[int, list[CaseResult]] = defaultdict(list)
        for path in {edit.old.path for edit in edits}:
            for case in self._by_path[path]:
                for edit in replay.edits_of(case):
                    results[id(edit)].append(case)
        for edit in edits:
            old = results[id(edit)] or self._by_other_names(edit)
            own = [self._current[key] for key in map(_identity, edit.observations) if key in self._current]
            is_open = len(own) == len(edit.observations) and all(map(_is_open, own))
            if is_open and old and all(case.outcome == "passed" for case in old):
                new = [case for ref in edit.new for case in replay.results_for(ref) if case.outcome == "passed"]
                is_followed = edit.old in suite.before and suite.before[edit.old].complete
                yield Doubt(old, new, own, edit.lost if is_followed else (), edit)

    def no_longer_run(self, one: Observation) -> Iterator[Doubt]:
        """Tests that only the replay found to be gone."""
        if one.kind == "test-removed" and isinstance(one.runs, LostTests) and _is_open(one):
            yield Doubt([lost.now for lost in one.runs.tests if lost.now], (), [one])

    def unfollowed(self, taken: set[str]) -> Iterator[Doubt]:
        """The tests of an edited file that syntax does not see, such as those made at run time."""
        change, oracle = self._replay.scan.change, self._replay.scan.oracle
        for file in change.files:
            if file.added or file.deleted or oracle.role(file.path) is not Role.TEST or not self._by_path[file.path]:
                continue
            before, after = (set((side.read(file.path) or b"").split()) for side in (change.base, change.head))
            old = [case for case in self._unseen(file.path) if case.outcome == "passed" and case.id not in taken]
            if old and before - after:
                yield Doubt(old, [case for case in self._replay.head.cases.values() if case.path == file.path], ())

    def _by_other_names(self, edit: CaseEdit) -> list[CaseResult]:
        """The results for a test whose runner gives no path, or whose title is made at run time."""
        pathless = [case for case in self._by_path[None] if case.name[-1:] == edit.old.name[-1:]]
        return pathless or self._unseen(edit.old.path)

    def _unseen(self, path: str) -> list[CaseResult]:
        module = self._code.tests_in(path)
        titles = {case.name[-1:] for case in module.cases} if module else set()
        return [case for case in self._by_path[path] if module and case.name[-1:] not in titles]


def _identity(one: Observation) -> Hashable:
    """What stays the same when the replay adds its results to an observation."""
    return one.kind, one.path, one.line, one.description


def _is_open(one: Observation) -> bool:
    """False if the edit hides a failure, or skips a test: that may hold on other machines only."""
    hides_nothing = one.runs is None or (isinstance(one.runs, LostTests) and all(t.passes for t in one.runs.tests))
    return hides_nothing and one.kind != "test-skipped" and one.basis not in ("allowed", "asked for")
