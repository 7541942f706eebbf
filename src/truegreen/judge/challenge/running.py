"""Runs test files that are not in a tree, alone and on top of it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.core.quoting import ESCAPES
from truegreen.judge.challenge.compiled import as_written, compiled_path
from truegreen.judge.check_runner import CheckRunner
from truegreen.languages import language_for
from truegreen.runners.journal import UNFINISHED
from truegreen.runners.results import CaseResult, CheckRun

WHOLE_CHECK = "the check as a whole"
HANGS = "It did not end within the time limit."
LEAST_SECONDS = 60.0  # for a run of these files; a slow check gets twice its own time on top


class FileResult(NamedTuple):
    cases: dict[str, CaseResult]  # empty if the file did not load, or none of its tests reported
    problem: str = ""  # the runner's words for why
    hangs: bool = False

    def outcome(self, test: str) -> str | None:
        return self.cases[test].outcome if test in self.cases else None


class FileRunner:
    """`green` is the change's own run, which shows which step runs which kind of test."""

    def __init__(self, checker: CheckRunner, green: CheckRun) -> None:
        self._checker = checker
        self._green = green
        self._timeout = LEAST_SECONDS + 2 * green.seconds
        self._hanging: set[str] = set()  # these run alone

    def has_results(self, path: str) -> bool:
        """Whether a step gives results by test for such a file. If not, only the check's exit status can tell."""
        return self._step_for(path) is not None

    def run(self, tree: str, files: Mapping[str, str], why: str, *, retry: bool = True) -> dict[str, FileResult]:
        """The result of each file, given as a git blob by its path. If they can, they share one run.

        One file that does not compile, hangs or ends the process can keep the others from reporting.
        With `retry`, those run again without it.
        """
        results = {path: self._whole(tree, path, files[path], why) for path in files if not self.has_results(path)}
        shared = [path for path in files if path not in results and path not in self._hanging]
        groups = [shared, *([path] for path in files if path in self._hanging)]
        while groups:
            if not (group := groups.pop()):
                continue
            wanted = [CaseResult(path, "", "failed", path, step=self._step_for(path) or 0) for path in group]
            laid_over = self._laid_over(tree, {path: files[path] for path in group})
            run = self._run_only(laid_over, wanted, why)
            results |= {case.id: _result(run, case, alone=len(group) == 1) for case in wanted}
            self._hanging.update(path for path in group if results[path].hangs)
            rest = [path for path in group if not results[path].cases and not _is_blamed(run, path)]
            if retry and len(group) > 1:
                groups += [rest] if len(rest) < len(group) else [[path] for path in rest]
        return results

    def _run_only(self, tree: str, wanted: list[CaseResult], why: str) -> CheckRun:
        files, only = self._checker.store.files(tree), []
        for file in wanted:
            reported = {case.path for case in self._green.cases.values() if case.path and case.step == file.step}
            only.append(replace(file, path=compiled_path(file.id, reported, files)))
        run = self._checker.run(tree, why, only=only, add=True, timeout=self._timeout)
        return as_written(run, {file.path or "": file.id for file in only})

    def _whole(self, tree: str, path: str, blob: str, why: str) -> FileResult:
        run = self._checker.run(self._laid_over(tree, {path: blob}), why, timeout=self._timeout)
        if any(step.timed_out for step in run.steps):
            return FileResult({}, "it ran out of time")
        # A step whose results name their files is about other files.
        unplaced = {case.step for case in run.failures if not case.path}
        failed = [s for index, s in enumerate(run.steps) if not s.green and (not s.runners or index in unplaced)]
        output = "\n".join(step.output[-1500:] for step in failed)
        case = CaseResult(WHOLE_CHECK, "", "failed" if failed else "passed", path, message=output)
        return FileResult({WHOLE_CHECK: case})

    def _laid_over(self, tree: str, files: Mapping[str, str]) -> str:
        return self._checker.store.with_entries(tree, {path: ("100644", blob) for path, blob in files.items()})

    def _step_for(self, path: str) -> int | None:
        """The step that runs the tests nearest to `path` in its language."""
        language, suffix = language_for(path), os.path.splitext(path)[1]
        known = {(case.path, case.step) for case in self._green.cases.values() if case.path}
        alike = [
            (-len(os.path.commonpath([other, path])), step)
            for other, step in known
            if (language_for(other) is language if language else other.endswith(suffix))
        ]
        return min(alike)[1] if alike else None


def _result(run: CheckRun, file: CaseResult, alone: bool) -> FileResult:
    """One file's share of a run. Besides its tests, it has a case for the whole file, which fails if that hangs."""
    own = {case.id: case for case in run.cases.values() if case.path == file.path and case.name}
    broken = [case for case in run.cases.values() if case.outcome == "broken"]
    whole = replace(file, id=f"{file.path} (all its tests)")
    if any(step.timed_out for step in run.steps) and (not own or any(UNFINISHED in c.message for c in own.values())):
        return FileResult({whole.id: replace(whole, message=HANGS)} if alone else {}, "it ran out of time", alone)
    if own and all(case.path != file.path for case in broken):
        failure = next((case for case in own.values() if case.outcome == "failed"), None)
        whole = replace(whole, message=failure.message) if failure else replace(whole, outcome="passed")
        return FileResult(own | {whole.id: whole})
    if mine := [case for case in broken if case.path == file.path] or broken:
        return FileResult({}, "\n".join(f"{case.where or case.path}: {case.message}" for case in mine))
    if errors := _compile_errors(run, file.path or ""):
        return FileResult({}, "\n".join(errors))
    if any(case.path != file.path for case in run.cases.values()) and (alone or run.green):
        return FileResult({}, "the check ran other tests instead, and cannot be told to run this file")
    failed = (step.output.strip()[-300:] for step in run.steps if step.code != 0)
    return FileResult({}, next(failed, "the runner found no test in it"))


def _is_blamed(run: CheckRun, path: str) -> bool:
    """Whether the runner says that this file did not load or compile."""
    broken = (case for case in run.cases.values() if case.outcome == "broken")
    named = any(path in (case.path, case.where.rpartition(":")[0]) for case in broken)
    return named or bool(_compile_errors(run, path))


def _compile_errors(run: CheckRun, path: str) -> list[str]:
    """The lines in which a compiler that ran before the tests reports an error at a place in this file."""
    place = re.compile(rf"(?<![\w/-]){re.escape(path)}[:(]\[?\d")
    lines = (line.strip() for step in run.steps if step.code != 0 for line in ESCAPES.sub("", step.output).splitlines())
    return list(dict.fromkeys(line for line in lines if place.search(line) and "error" in place.sub("", line).lower()))
