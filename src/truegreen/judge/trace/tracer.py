"""Runs tests on a copy of a tree that has markers in its source."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from truegreen.core.change import SIZE_LIMIT
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.code import Code
from truegreen.judge.oracle import Oracle
from truegreen.judge.trace.events import ResultIndex, events_in, trace_of
from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import Experiment, Trace
from truegreen.languages.base import Case
from truegreen.languages.markers import Alteration, Markers, MarkRequest, Plan, RunningTest, Site, markers_for
from truegreen.languages.tree import Source
from truegreen.runners.results import CaseResult, CheckRun

Passes = dict[str, bool]  # whether each test passed; one with no reliable result is left out


class _MarkedTree(NamedTuple):
    tree: str
    folder: Path
    env: dict[str, str]
    numbers: dict[Site, int]
    outer_only: tuple[int, ...]
    unmarked: list[str]


class Tracer:
    """`plain` is a whole run without markers, whose time sets the limits.

    With `clones`, the tests are few, and are in files that the check may not name.
    """

    def __init__(self, checker: CheckRunner, oracle: Oracle, plain: CheckRun, *, clones: bool = False) -> None:
        self._checker = checker
        self._oracle = oracle
        self._seconds = plain.seconds
        self._clones = clones
        self._timeout = 10 + 2 * self._seconds if clones else 30 + 3 * self._seconds

    def trace(
        self, tree: str, marks: Marks, tests: Collection[CaseResult], why: str, *, wrong_answers: bool = False
    ) -> Trace:
        """Run these tests. With `wrong_answers`, each outer call lists those that an experiment can make it give."""
        marked = self._mark(tree, marks, tests, answers=wrong_answers)
        run = self._run(marked, Plan(list_wrong_answers=wrong_answers), tests, why)
        return trace_of(run, marked.folder, self._checker.copy_root, list(marked.numbers), marked.unmarked)

    def experiments(
        self, tree: str, marks: Marks, experiments: Sequence[Experiment], why: str, *, seconds: float, most_starts: int
    ) -> list[Passes]:
        """The results of each experiment. Put the important ones first, since none starts after `seconds`.

        They share one start-up of the runner where the runtime can repeat tests. Otherwise each needs its own.
        """
        deadline = time.monotonic() + seconds
        tests = list({case.id: case for one in experiments for case in one.tests}.values())
        marked = self._mark(tree, marks, tests, answers=any(one.force is None for one in experiments))
        alterations = {
            n: Alteration(n, _named(one.tests), marked.numbers[one.site], one.force, one.arguments, one.answer)
            for n, one in enumerate(experiments, 1)
            if one.site in marked.numbers and (markers := markers_for(one.site.path)) and markers.alters
        }
        results = self._trials(marked, list(alterations.values()), tests, why, seconds) if alterations else {}
        for n in [] if results else list(alterations)[:most_starts]:
            if time.monotonic() < deadline:
                wanted = experiments[n - 1].tests
                results[n] = _passes(self._run(marked, Plan(always=alterations[n]), wanted, why), wanted)
        return [results.get(n, {}) for n in range(1, len(experiments) + 1)]

    def _trials(
        self, marked: _MarkedTree, trials: list[Alteration], tests: list[CaseResult], why: str, seconds: float
    ) -> dict[int, Passes]:
        """The results by number, for the tests that pass when they are repeated with nothing altered."""
        plan = Plan(trials=(Alteration(0, _named(tests)), *trials), trial_seconds=3 + self._seconds, seconds=seconds)
        run = self._run(marked, plan, tests, why)
        index = ResultIndex(run, self._checker.copy_root)
        results: dict[int, Passes] = defaultdict(dict)
        for event in events_in(marked.folder):
            for test in index.own_ids(event.test) if event.event == "trial" else ():
                results[event.site][test] = results[event.site].get(test, True) and event.holds
        steady = {test for test, passed in results.pop(0, {}).items() if passed}
        kept = {n: {test: passed for test, passed in one.items() if test in steady} for n, one in results.items()}
        return kept if steady else {}

    def _mark(self, tree: str, marks: Marks, tests: Collection[CaseResult], *, answers: bool) -> _MarkedTree:
        code, folder = Code(self._checker.store.files(tree), self._oracle), self._checker.scratch("trace")
        numbers: dict[Site, int] = {}

        def number(site: Site) -> int | None:
            is_wanted = marks.covers(site) or (site.kind == "function" and site.path in marks.entries)
            return numbers.setdefault(site, len(numbers)) if is_wanted else None

        def cases_in(path: str) -> Sequence[Case]:
            return module.cases if (module := code.tests_in(path)) else ()

        sources: dict[Markers, list[Source]] = defaultdict(list)
        for path in marks.paths:
            if (markers := markers_for(path)) and 0 < (code.files.size(path) or 0) <= SIZE_LIMIT:
                sources[markers].append(Source(path, code.text(path)))
        texts: dict[str, str] = {}
        env: dict[str, str] = {}
        for markers, own in sources.items():
            paths = {case.path for case in tests if case.path and markers_for(case.path) is markers}
            marked = markers.mark(MarkRequest(code.files, own, sorted(paths), cases_in, folder, number, answers))
            texts |= marked.texts
            env |= marked.env
        return _MarkedTree(
            self._checker.store.edited(tree, {path: code.encoded(path, text) for path, text in texts.items()}),
            folder,
            env,
            numbers,
            tuple(n for site, n in numbers.items() if not marks.covers(site)),
            [path for path in marks.paths if path not in texts and code.files.size(path)],
        )

    def _run(self, marked: _MarkedTree, plan: Plan, tests: Collection[CaseResult], why: str) -> CheckRun:
        if not marked.numbers:
            return CheckRun((), {})
        for old in marked.folder.glob("*.jsonl"):
            old.unlink()
        (marked.folder / "plan.json").write_bytes(msgspec.json.encode(replace(plan, outer_only=marked.outer_only)))
        timeout = self._timeout + plan.seconds + plan.trial_seconds
        return self._checker.run(
            marked.tree, why, only=tests or None, add=self._clones, timeout=timeout, env=marked.env
        )


def _named(tests: Collection[CaseResult]) -> tuple[RunningTest, ...]:
    return tuple(RunningTest(case.path or "", case.name, case.row) for case in tests)


def _passes(run: CheckRun, tests: Collection[CaseResult]) -> Passes:
    """A test that is missing from a red run has failed too, since its file no longer loads or the run ended early."""
    outcomes = {case.id: run.outcome(case.id) or ("skipped" if run.green else "failed") for case in tests}
    return {test: outcome == "passed" for test, outcome in outcomes.items() if outcome != "skipped"}
