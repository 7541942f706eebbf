"""Runs tests again on one tree, and counts how often each passes and fails."""

from __future__ import annotations

from collections.abc import Callable, Collection

from msgspec import Struct, field

from truegreen.judge.check_runner import CheckRunner
from truegreen.runners.results import CaseResult, CheckRun, Outcome

MOST_SECONDS = 300.0  # once the reruns of one tree have taken this long, no more are started


class Tally(Struct):
    runs: int = 0
    passed: int = 0
    failed: int = 0

    def add(self, outcome: Outcome | None) -> None:
        self.runs += 1
        self.passed += outcome == "passed"
        self.failed += outcome == "failed"


class History(Struct):
    """One test's results. The two kinds of run are kept apart, since a test may always fail after some other."""

    whole: Tally = field(default_factory=Tally)  # in runs of the whole check, the first included
    alone: Tally = field(default_factory=Tally)  # in runs of selected tests

    @property
    def unsteady(self) -> bool:
        return any(tally.passed and tally.failed for tally in (self.whole, self.alone))

    @property
    def passed(self) -> int:
        return self.whole.passed + self.alone.passed

    @property
    def failed(self) -> int:
        return self.whole.failed + self.alone.failed


Histories = dict[str, History]  # by test id


class Reruns:
    """`first` is a run of the whole check on `tree`. `keep` is given the histories after each rerun."""

    def __init__(
        self,
        checker: CheckRunner,
        tree: str,
        first: CheckRun,
        why: str,
        known: Histories | None = None,
        keep: Callable[[Histories], None] = lambda histories: None,
    ) -> None:
        self.whole_runs = [first]
        self.cut_short = False  # a rerun was wanted after `MOST_SECONDS`
        self._checker = checker
        self._tree = tree
        self._why = why
        self._histories = known or {}
        self._keep = keep
        self._seconds = 0.0

    def __getitem__(self, case: CaseResult) -> History:
        if case.id not in self._histories:
            history = self._histories[case.id] = History()
            for run in self.whole_runs:
                history.whole.add(run.outcome(case.id))
        return self._histories[case.id]

    def alone(self, cases: Collection[CaseResult], most: int, until: Callable[[History], object]) -> None:
        """Run the tests without the others, until each meets `until` or has had `most` such runs."""
        while left := [case for case in cases if self[case].alone.runs < most and not until(self[case])]:
            if (run := self._run(left)) is None:
                return
            for case in left:
                self[case].alone.add(run.outcome(case.id))
            self._keep(self._histories)

    def whole(self, cases: Collection[CaseResult], most: int, until: Callable[[History], object]) -> None:
        """Run the whole check, until each test meets `until` or has been rerun so `most` times."""
        while any(self[case].whole.runs <= most and not until(self[case]) for case in cases) and self._run_whole():
            pass

    def green_run(self, most: int) -> CheckRun | None:
        """A green run of the whole check, if one comes within `most` reruns."""
        while len(self.whole_runs) <= most and not any(run.green for run in self.whole_runs) and self._run_whole():
            pass
        return next((run for run in self.whole_runs if run.green), None)

    def _run_whole(self) -> bool:
        if (run := self._run(None)) is None:
            return False
        self.whole_runs.append(run)
        for name, history in self._histories.items():
            history.whole.add(run.outcome(name))
        self._keep(self._histories)
        return True

    def _run(self, only: Collection[CaseResult] | None) -> CheckRun | None:
        if self._seconds >= MOST_SECONDS:
            self.cut_short = True
            return None
        run = self._checker.run(self._tree, self._why, only=only)
        self._seconds += run.seconds
        return run
