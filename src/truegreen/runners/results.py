"""The results of a run of the check."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from truegreen.core.text import clip

# "skipped" covers every test that does not count: skip, todo, ignore and expected failure.
# "broken" is a file or package that did not load or compile, so that its tests could not run.
Outcome = Literal["passed", "failed", "skipped", "broken"]


class CaseResult(Struct, frozen=True):
    """One test, or one row of a parametrised test."""

    id: str  # unique in a run, the same in every copy of the project, and readable
    runner: str
    outcome: Outcome
    path: str | None = None  # the file that defines it, from the repository's root; for "broken", maybe a folder
    name: tuple[str, ...] = ()  # as written in the source, outermost first: ("TestCharge", "test_large")
    row: str = ""  # the parameters or subtest, where the runner tells them apart from the name
    message: str = ""  # the runner's failure message: expected and actual values, never the test's source
    where: str = ""  # "path:line" of the failure
    mismatch: bool = False  # it failed on an assertion, not on an unexpected error
    step: int = 0  # the index of the step that ran it
    nests_tests: bool = False  # the rows of this test are tests inside it, each with its own code, and not table rows

    @property
    def title(self) -> str:
        """The test's name for use in a message, in quotes if it has spaces."""
        name = clip(self.id.rpartition("::")[2] if self.name else self.id, 100)
        return f'"{name}"' if self.name and " " in self.name[-1] else name

    @property
    def line(self) -> int:
        """The line of the failure, or 0."""
        line = self.where.rpartition(":")[2]
        return int(line) if line.isdigit() else 0


class StepRun(Struct, frozen=True):
    """One command of the check. `a && b` is two steps, and both run, so that the tests run even if `a` fails."""

    command: str
    code: int
    seconds: float
    output: str = ""
    timed_out: bool = False
    runners: tuple[str, ...] = ()  # the test runners that started in it
    fault: str = ""  # why it is not green though it may have exited 0: a runner never finished, or a test failed
    no_tests: bool = False  # the fault is that tests were expected, and none reported
    service: str = ""  # the name of a service that failed; `command` is then that service's

    @property
    def green(self) -> bool:
        return self.code == 0 and not self.timed_out and not self.fault


class CheckRun(Struct, frozen=True):
    steps: tuple[StepRun, ...]
    cases: dict[str, CaseResult]
    not_checked: tuple[str, ...] = ()
    unreadable: tuple[str, ...] = ()  # the notes in `not_checked` that are about a report file that could not be read

    @property
    def green(self) -> bool:
        return all(step.green for step in self.steps)

    @property
    def seconds(self) -> float:
        return sum(step.seconds for step in self.steps)

    @property
    def exited_zero(self) -> bool:
        """Whether every step exited 0 in time, whatever its tests reported."""
        return all(step.code == 0 and not step.timed_out for step in self.steps)

    @property
    def failures(self) -> list[CaseResult]:
        return [case for case in self.cases.values() if case.outcome in ("failed", "broken")]

    def outcome(self, case_id: str) -> Outcome | None:
        case = self.cases.get(case_id)
        return case.outcome if case else None
