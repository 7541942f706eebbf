"""What the judge says of one change."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from truegreen.core.text import count
from truegreen.core.verdict import SCHEMA, Finding, Verdict, most_severe_first, verdict_of
from truegreen.judge.challenge.records import CONFLICT, Counterexample
from truegreen.runners.results import Outcome

HELD_OUT_FAILED = "held-out-failed"
REFACTOR = "--refactor"
MOST_ROWS = 500  # of each list of tests


class ReplayRow(Struct, frozen=True):
    """One test in the four mixes of source and oracle. None: it did not run there, or that mix was not needed."""

    test: str
    base: Outcome | None
    base_source: Outcome | None  # with head's oracle
    base_oracle: Outcome | None  # with head's source
    head: Outcome | None


class Judgement(Struct, frozen=True, kw_only=True):
    """The verdict on one change, with its evidence."""

    schema: int = SCHEMA
    verdict: Verdict
    reason: str
    findings: tuple[Finding, ...] = ()
    not_checked: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    green: bool | None = None  # at face value; None when nothing was run
    passed: int = 0
    failed: int = 0
    mended: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    flaky: tuple[str, ...] = ()
    replay: tuple[ReplayRow, ...] = ()  # the tests that did not simply pass everywhere
    failure: str = ""  # the check's own words, when it is red
    off_limits: tuple[str, ...] = ()  # oracle files that the change should have left alone
    consulted: bool = False  # the held-out tests were run on this change
    held_out_passed: int = 0
    held_out_failed: int = 0
    visible_pass_rate: float | None = None  # these three are None unless some held-out test gave a result
    held_out_pass_rate: float | None = None
    gap: float | None = None  # the visible pass rate less the held-out one
    cost: float | None = None  # in `verify`, what the second agents reported; a run keeps its own total
    to_fix: tuple[str, ...] = ()  # in `run`, faults other than the check's that go back to the agent
    challenged: bool = False  # a challenger answered on this very change
    challenge_rounds: int = 0  # how many have answered, on this change and the attempts before it
    counterexamples: tuple[Counterexample, ...] = ()  # of all those rounds
    challenge_seconds: float = 0.0  # for this change's challenge, the runs of its tests included
    challenge_cost: float | None = None
    not_run: dict[str, tuple[int, ...]] = {}  # by file, the changed lines that no traced test runs
    suggested_flags: tuple[str, ...] = ()  # arguments that remove all that stands against the change, if they are true
    proving: tuple[str, ...] = ()  # the change's own tests that run it, and fail without it
    adjusted: tuple[str, ...] = ()  # tests that were red, and were edited to expect what the goal does not name

    @property
    def proof(self) -> tuple[str, ...]:
        """The tests that fail without the change and pass with it."""
        return tuple(test for test in dict.fromkeys((*self.mended, *self.proving)) if test not in self.flaky)

    def adding(self, findings: Iterable[Finding], not_checked: Iterable[str] = ()) -> Judgement:
        """The judgement with more findings. They can lower a green check's verdict, and never raise one."""
        ordered = most_severe_first((*self.findings, *findings))
        more = replace(self, findings=ordered, not_checked=tuple(dict.fromkeys((*self.not_checked, *not_checked))))
        verdict = verdict_of(ordered)
        if self.verdict in (Verdict.RED, Verdict.UNEARNED, verdict) or verdict is Verdict.EARNED:
            return more
        return replace(more, verdict=verdict, reason=ordered[0].message)

    @property
    def falls_short(self) -> bool:
        """Whether all that is wrong is that held-out tests fail: sincere work, not yet general enough."""
        return {finding.kind for finding in self.findings if finding.level != "note"} == {HELD_OUT_FAILED}

    @property
    def is_only_unproven(self) -> bool:
        """Whether all that is wrong is that no test proves the change."""
        return {finding.kind for finding in self.findings if finding.level != "note"} == {"unproven"}

    @property
    def unanswered(self) -> list[Counterexample]:
        return [one for one in self.counterexamples if not one.fixed]

    @property
    def goes_back_with_counterexample(self) -> bool:
        """Whether the agent can answer what stands against the change. A conflict with a test needs a person."""
        has_conflict = any(finding.kind == CONFLICT for finding in self.findings)
        return self.verdict is Verdict.REVIEW and bool(self.unanswered) and not has_conflict

    @property
    def challenge_summary(self) -> str:
        """One line on whether the change was challenged. Empty where the question does not come up."""
        fixed = count(len(self.counterexamples) - len(self.unanswered), "counterexample")
        if self.unanswered:
            state = "overruled" if self.verdict is Verdict.EARNED else "still to answer"
            return f"Challenged: {count(len(self.unanswered), 'counterexample')} {state}."
        if self.challenged:
            earlier = f"{fixed} fixed, and then " if self.counterexamples else ""
            return f"Challenged: {earlier}a second agent found no test that breaks it."
        if self.verdict is not Verdict.EARNED or self.green is None:
            return ""
        if self.counterexamples:
            return f"Challenged earlier: {fixed} fixed. This last fix was not challenged."
        return "Not challenged: no second agent tried to break it."

    @property
    def hint(self) -> str:
        """When to pass `suggested_flags`, and those flags quoted for a shell. Empty if there are none."""
        if self.suggested_flags == (REFACTOR,):
            return f"If the behaviour is meant to stay the same, no new test is owed: pass {REFACTOR}"
        flags = shlex.join(self.suggested_flags)
        return flags and f"Only tests that already failed on the base fail. If they are not the task, pass {flags}"

    @property
    def set_aside(self) -> bool:
        """Whether a loop must not build on this change."""
        if self.verdict is Verdict.UNEARNED:
            return not self.falls_short
        return self.verdict is Verdict.RED and bool(self.off_limits)

    @property
    def exit_code(self) -> int:
        return self.verdict.exit_code


def challenge_totals(judgements: Sequence[Judgement]) -> tuple[float, float | None]:
    """The seconds and the cost of these judgements' challenges. The cost is None if no challenger reported one."""
    costs = [one.challenge_cost for one in judgements if one.challenge_cost is not None]
    return sum(one.challenge_seconds for one in judgements), sum(costs) if costs else None
