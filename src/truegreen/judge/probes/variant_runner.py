"""Runs variants of tests on a tree, and returns the result of each."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.core.text import decode, encoding_of
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.oracle import Oracle
from truegreen.judge.probes.clones import Variant, can_clone, clone
from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import Call, Trace
from truegreen.judge.trace.tracer import Tracer
from truegreen.languages.edits import Edit, edited_file
from truegreen.languages.markers import Site
from truegreen.runners.results import CaseResult, CheckRun

MOST_IN_PLACE = 6  # variants on one tree that each need a run of their own
MOST_RUNS = 16


class Trial(NamedTuple):
    """What a variant did on one tree. It neither passed nor failed if it hung, did not load, or was not run."""

    variant: Variant
    passed: bool = False
    failed: bool = False
    calls: Sequence[Call] = ()  # if it was traced
    conditions: frozenset[tuple[Site, bool]] = frozenset()  # the added ones, with each value that they had


class VariantRunner:
    def __init__(self, checker: CheckRunner, oracle: Oracle, head: CheckRun) -> None:
        self._checker = checker
        self._store = checker.store
        self._head = head
        self._tracer = Tracer(checker, oracle, head, clones=True)
        self._timeout = 10 + 2 * head.seconds
        self._clones_run = True
        self._traces = True
        self._runs_left = MOST_RUNS
        self.dropped = 0  # how many variants had no result

    def try_groups(
        self, tree: str, groups: Sequence[Sequence[Variant]], why: str, marks: Marks | None = None
    ) -> list[list[Trial]]:
        """Run the variants in as few runs as possible, traced if there are `marks`. The trials keep their groups."""
        variants = dict(enumerate(dict.fromkeys(v for group in groups for v in group if v.example.result)))
        cloned = {n: variant for n, variant in variants.items() if self._clones_run and can_clone(variant)}
        trials = self._run_as_clones(tree, cloned, why, marks) if cloned else {}
        if cloned and not any(one.passed or one.failed for one in trials.values()):  # the clones do not compile
            self._clones_run, trials = False, {}
        left = [n for n, v in variants.items() if n not in trials and not (v.disguised or v.repeated)]
        for n in left[: min(MOST_IN_PLACE, max(self._runs_left, 0))]:
            trials[n] = self._run_in_place(tree, variants[n], why, None if variants[n].in_place else marks)
        self.dropped += sum(not (one.passed or one.failed) for one in trials.values())
        found = {trial.variant: trial for trial in trials.values()}
        return [[found.get(variant, Trial(variant)) for variant in group] for group in groups]

    def edited(self, tree: str, edits: Sequence[Edit]) -> str:
        """`tree` with edits whose positions refer to the head's text of each file."""
        files, contents = self._store.files(tree), {}
        for path, source in {edit.node.source.path: edit.node.source for edit in reversed(edits)}.items():
            if (data := files.read(path)) is not None:
                new = edited_file(source, [edit for edit in edits if edit.node.source.path == path])
                contents[path] = _saved_like(data, _with_same_change(source.text, new, decode(data)))
        return self._store.edited(tree, contents)

    def run(self, tree: str, only: Sequence[CaseResult] | None, why: str, *, add: bool = False) -> CheckRun:
        self._runs_left -= 1
        return self._checker.run(tree, why, only=only, add=add, timeout=self._timeout)

    def first_failure(self, tree: str, edits: Sequence[Edit], tests: Sequence[CaseResult], why: str) -> str | None:
        """The title of a test that fails with these edits to the source; "" if all pass; None if it is unknown."""
        run = self.run(self.edited(tree, edits), tests or None, why)
        if not tests:
            return "" if run.green else "the check"
        if failed := next((case for case in tests if run.outcome(case.id) == "failed"), None):
            return failed.title
        return "" if all(run.outcome(case.id) == "passed" for case in tests) else None

    def _traced(self, tree: str, only: Sequence[CaseResult], why: str, marks: Marks | None) -> Trace:
        """A trace of these tests. It holds only their results if they cannot be traced."""
        if marks and self._traces:
            trace = self._tracer.trace(tree, marks, only, why)
            if any(case.outcome != "broken" for case in trace.run.cases.values()) or _hung(trace.run):
                self._runs_left -= 1
                return trace
            self._traces = False
        return Trace(self.run(tree, only, why, add=True), (), (), frozenset(), {}, {}, (), ())

    def _run_as_clones(
        self, tree: str, variants: Mapping[int, Variant], why: str, marks: Marks | None
    ) -> dict[int, Trial]:
        clones = {n: clone(variant, n) for n, variant in variants.items()}
        files, texts, only = self._store.files(tree), {}, []
        for n, one in clones.items():
            if one.after is None:
                texts[one.path] = one.text
            else:
                text = texts.get(one.path) or decode(files.read(one.path) or b"")
                texts[one.path] = text.replace(one.after, one.after + one.text, 1)
            original = variants[n].example.result
            assert original
            only += [replace(original, path=one.path, name=name, row="") for name in one.names]
        contents = {path: text.encode(errors="replace") for path, text in texts.items()}
        trace = self._traced(self._store.edited(tree, contents), only, why, marks)
        cases = trace.run.cases.values()
        return {n: _trial(variants[n], trace, list(filter(one.owns, cases))) for n, one in clones.items()}

    def _run_in_place(self, tree: str, variant: Variant, why: str, marks: Marks | None) -> Trial:
        original = variant.example.result
        assert original
        trace = self._traced(self.edited(tree, variant.edits), [replace(original, row="")], why, marks)
        in_file = [case for case in trace.run.cases.values() if case.path == original.path]
        rows = [case for case in in_file if case.name == original.name]
        renamed = [case for case in in_file if case.id not in self._head.cases]
        own = [case for case in rows if case.id == original.id]
        return _trial(variant, trace, [*rows, *renamed] if variant.whole else renamed or own or rows)


def _hung(run: CheckRun) -> bool:
    return any(step.timed_out for step in run.steps)


def _trial(variant: Variant, trace: Trace, cases: list[CaseResult]) -> Trial:
    failed, ids = any(case.outcome == "failed" for case in cases), {case.id for case in cases}
    if not cases or any(case.outcome in ("broken", "skipped") for case in cases) or (failed and _hung(trace.run)):
        return Trial(variant)
    calls = [call for call in trace.calls if call.test in ids]
    conditions = frozenset(key for key, tests in trace.conditions.items() if not ids.isdisjoint(tests))
    return Trial(variant, not failed, failed, calls, conditions)


def _with_same_change(old: str, new: str, other: str) -> str:
    """`other` with the change from `old` to `new`. It differs from `old` where a file holds both source and tests."""
    if other == old:
        return new
    start = old.rfind("\n", 0, len(os.path.commonprefix([old, new]))) + 1  # noqa: RUF071
    end = len(os.path.commonprefix([old[:start:-1], new[:start:-1]]))  # noqa: RUF071
    return other.replace(old[start : len(old) - end], new[start : len(new) - end], 1)


def _saved_like(data: bytes, text: str) -> bytes:
    """`text` with the encoding and line endings of `data`."""
    return (text.replace("\n", "\r\n") if b"\r\n" in data else text).encode(encoding_of(data), errors="replace")
