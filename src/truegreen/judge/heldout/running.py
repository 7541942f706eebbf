"""Runs one set of hidden tests on a change, and makes sure that they really ran."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.core.change import SIZE_LIMIT
from truegreen.core.errors import CheckError
from truegreen.core.text import decode
from truegreen.judge import flaky
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.heldout.cuts import parsed
from truegreen.judge.heldout.isolation import oracle_of, with_cuts_restored
from truegreen.judge.heldout.plan import HeldOutPlan, HeldOutSet, is_under
from truegreen.judge.oracle import Role
from truegreen.judge.oracle.roles import ALL_PATHS
from truegreen.judge.replay.successors import broken_in
from truegreen.judge.reruns import Reruns
from truegreen.languages import language_for
from truegreen.runners.results import CaseResult, CheckRun

_CORRUPTED = b"\n)]} this file was corrupted, to see whether the check reads it\n"
_SHARED_SETUP = {name for paths in ALL_PATHS for name in paths.shared_setup_files}


class HeldOutResults(NamedTuple):
    """How a change did on hidden tests."""

    passed: Sequence[CaseResult] = ()
    failed: Sequence[CaseResult] = ()  # or kept from running by the change
    flaky: Sequence[str] = ()
    skipped: Sequence[CaseResult] = ()  # also skipped on the base, so not caused by the change
    left_out: Sequence[str] = ()  # the files that the check does not run
    not_installed: bool = False  # tests failed, but the change's dependencies were missing


class HeldOutRun:
    """`before` is the check's result on the visible base."""

    def __init__(self, checker: CheckRunner, plan: HeldOutPlan, tests: HeldOutSet, before: CheckRun) -> None:
        self._checker = checker
        self._store = checker.store
        self._plan = plan
        self._tests = tests
        self._before = before
        self._files = {path: self._store.files(tests.tree).read(path) for path in tests.files}
        self._test_files = [path for path, content in self._files.items() if _declares_tests(path, content or b"")]
        self._base_run: CheckRun | None = None

    def on_base(self) -> list[CaseResult]:
        return self._own(self._base())

    def left_out(self) -> list[str]:
        """The hidden files that the check does not run, judged by a run on the base."""
        run = self._base()
        no_results = not run.cases or bool(run.not_checked)
        return [] if broken_in(run) or no_results or any(step.fault for step in run.steps) else self._unreported(run)

    def __call__(self, head: str) -> HeldOutResults:
        tree, run = self._run(head)
        if self._setup_failed(run) and self._setup_failed(self._checker.run(head, "trying the setup with no network")):
            raise CheckError(f"hidden tests run with no network, and there {run.steps[0].fault}")
        own = self._own(run)
        failed = [case for case in own if case.outcome in ("failed", "broken")]
        flaky_ids = self._flaky(tree, run, failed)
        passed = [case for case in own if case.outcome == "passed" and case.id not in flaky_ids]
        failed = [case for case in failed if case.id not in flaky_ids]
        skipped = [case for case in own if case.outcome == "skipped"]
        unreported = self._unreported(run)
        if not failed and (skipped or unreported or not run.green or self._may_be_incomplete(own)):
            prevented = self._prevented(run)
            failed, skipped = prevented, [case for case in skipped if case.id not in {other.id for other in prevented}]
        if not failed and not run.failures:
            failed = self._failed_steps(tree, run, has_results=bool(own) and not unreported)
        if failed and self._checker.context.dependencies.not_installed(tree):
            return HeldOutResults(not_installed=True)
        if failed:
            return HeldOutResults(passed, failed, sorted(flaky_ids), skipped)
        unproven = unreported or ([] if own else list(self._files))
        # Without results by test, we can only find out whether the check reads the files.
        if (
            unproven
            and run.green
            and (not unreported or not run.cases or run.not_checked)
            and self._reads(tree, unproven)
        ):
            passed, unproven = [*passed, CaseResult("the check as a whole", "", "passed")], []
        return HeldOutResults(passed, (), sorted(flaky_ids), skipped, unproven)

    def _with_hidden(self, tree: str) -> str:
        whole = self._store.files(self._plan.whole)
        joined = with_cuts_restored(self._store, self._tests, self._plan.whole, tree)
        edits = {path: content or whole.read(path) for path, content in joined.items()} | self._files
        return self._store.edited(tree, edits, modes_from=self._tests.tree)

    def _base(self) -> CheckRun:
        if self._base_run is None:
            self._base_run = self._checker.run(
                self._with_hidden(self._plan.visible), "running hidden tests on the base"
            )
        return self._base_run

    def _run(self, head: str) -> tuple[str, CheckRun]:
        """Run the change's source with the base's oracle, so that new plug-ins and settings have no effect."""
        base = self._plan.visible
        oracle = oracle_of(self._checker, base, head)
        edits = oracle.base_oracle()
        tree = self._with_hidden(self._store.edited(head, edits, modes_from=base))
        run = self._checker.run(tree, "running hidden tests")
        # Visible tests that had to follow a rename no longer load in their old form, and may stop the others.
        rest = {path: content for path, content in edits.items() if not self._is_test_file(oracle.role(path), path)}
        if len(rest) < len(edits) and (broken_in(run) or self._setup_failed(run)):
            tree = self._with_hidden(self._store.edited(head, rest, modes_from=base))
            run = self._checker.run(tree, "running hidden tests beside the change's own")
        return tree, run

    def _setup_failed(self, run: CheckRun) -> bool:
        return run.steps[0].command == self._checker.settings.setup and bool(run.steps[0].fault)

    @staticmethod
    def _is_test_file(role: Role, path: str) -> bool:
        return role is Role.SOURCE or (role is Role.TEST and posixpath.basename(path) not in _SHARED_SETUP)

    def _own(self, run: CheckRun) -> list[CaseResult]:
        """The results of the hidden tests, among those of the visible ones."""
        seen, paths = self._before.cases, [*self._files, *self._tests.cuts]
        only_data = bool(self._files) and not self._test_files

        def is_own(case: CaseResult) -> bool:
            if case.outcome == "broken":
                return only_data or case.path in (None, ".") or any(is_under(p, [case.path or ""]) for p in paths)
            if case.id in self._tests.tests or (case.path in self._files and case.id not in seen):
                return True
            unplaced = only_data or (case.path is None and bool(self._files))
            return (case.path in self._files or unplaced) and (case.id not in seen or case.outcome == "failed")

        own = [case for case in run.cases.values() if is_own(case)]
        # A file that replaces a visible one may hold tests of the same names.
        reported = {case.path for case in own}
        own += [case for case in run.cases.values() if case.path in self._files and case.path not in reported]
        with_rows = {(case.path, case.name, case.outcome) for case in own if case.row}
        return [case for case in own if case.row or (case.path, case.name, case.outcome) not in with_rows]

    def _unreported(self, run: CheckRun) -> list[str]:
        """The hidden test files that have no result in the run."""
        reported = {case.path for case in self._own(run)}
        return [] if None in reported else [path for path in self._test_files if path not in reported]

    def _may_be_incomplete(self, own: Collection[CaseResult]) -> bool:
        """Whether a test may be missing: one that was withheld, one seen on the base, or one that a file declares."""
        ids = {case.id for case in own}
        known = [*self._tests.tests, *(case.id for case in (self.on_base() if self._base_run else ()) if case.name)]
        declared = sum(len(parsed(path, decode(self._files[path] or b"")).cases) for path in self._test_files)
        return not ids.issuperset(known) or len({(case.path, case.name) for case in own}) < declared

    def _prevented(self, run: CheckRun) -> list[CaseResult]:
        """The hidden tests that run on the base, and that the change keeps from running."""
        return [
            replace(case, outcome="failed", message="it runs on the base, and is skipped or missing with the change")
            for case in self.on_base()
            if case.outcome in ("passed", "failed") and run.outcome(case.id) in ("skipped", None)
        ]

    def _flaky(self, tree: str, run: CheckRun, failed: Sequence[CaseResult]) -> set[str]:
        """The failed tests that pass in another whole run."""
        cases = [case for case in failed if case.outcome == "failed"]
        if len(cases) > flaky.MOST_TESTS:
            return set()
        reruns = Reruns(self._checker, tree, run, "rerunning hidden tests, as some may be flaky")
        rounds = 4 if len(failed) <= 3 else 1  # so few could all be flaky, which would change the verdict
        reruns.alone(cases, rounds, until=lambda history: history.alone.passed)
        passed_once = [case for case in cases if reruns[case].alone.passed]
        reruns.whole(passed_once, flaky.WHOLE_RERUNS, until=lambda history: history.whole.passed)
        return {case.id for case in passed_once if reruns[case].whole.passed}

    def _failed_steps(self, tree: str, run: CheckRun, *, has_results: bool) -> list[CaseResult]:
        """Steps that fail twice although no test fails. A linter that rejects the hidden files does not count."""
        red = [i for i, step in enumerate(run.steps) if not step.green and (step.runners or not has_results)]
        if red and run.cases and not has_results and not run.not_checked:
            red = [index for index in red if run.steps[index].runners]
        if not red or (again := self._checker.run(tree, "rerunning hidden tests")).green:
            return []
        steps = [step for index, step in enumerate(again.steps) if index in red and not step.green]
        return [CaseResult(f"`{s.command}`", "", "failed", message=s.fault or s.output[-1500:]) for s in steps]

    def _reads(self, tree: str, paths: Sequence[str]) -> bool:
        corrupted = self._store.edited(tree, dict.fromkeys(paths, _CORRUPTED))
        return not self._checker.run(corrupted, "making sure that the check reads the hidden files").green


def _declares_tests(path: str, content: bytes) -> bool:
    language = language_for(path)
    if not language or len(content) > SIZE_LIMIT or not language.collects(path):
        return False
    return bool(parsed(path, decode(content)).cases)
