"""What the stages have established about one change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from truegreen.core.verdict import Verdict
from truegreen.judge.challenge.records import Counterexample
from truegreen.judge.heldout.running import HeldOutResults
from truegreen.judge.observations import Observation
from truegreen.judge.old_failures import OldFailures
from truegreen.judge.replay.comparison import Replay
from truegreen.judge.scan import Scan
from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import Trace
from truegreen.runners.results import CaseResult, CheckRun

_SET_BY_FIRST_STAGES: Any = None


class Facts(Struct, frozen=True, kw_only=True):
    tree: str  # the git tree as it was handed in
    head: str  # the same without the held-out paths and the counterexamples' files
    may_ask: bool = False  # these two are as in AttemptFacts
    says_unchanged: bool = False

    scan: Scan = _SET_BY_FIRST_STAGES
    base_run: CheckRun = _SET_BY_FIRST_STAGES
    run: CheckRun = _SET_BY_FIRST_STAGES
    check: Literal["green", "red", "false green"] = "red"  # a false green exits 0, though its tests did not all pass
    old_failures: OldFailures = OldFailures()  # left out of every run
    not_yet_due: OldFailures = OldFailures()  # those of them that a plan's task leaves to later ones
    edited_early: tuple[str, ...] = ()  # the files in which the change weakens such tests
    flaky: frozenset[str] = frozenset()

    replay: Replay | None = None
    replay_tree: str = ""  # the change's source with the base's oracle
    base_source_tree: str = ""  # the base's source with the change's oracle
    base_source_run: CheckRun | None = None
    proving: tuple[CaseResult, ...] = ()  # the change's own tests that run it, and fail without it
    marks: Marks = Marks()  # the changed lines of the head's source
    trace: Trace | None = None  # of some of the head's tests through those lines; None if none could be traced
    not_run: Mapping[str, tuple[int, ...]] = {}  # the changed lines that no traced test runs
    held_out: HeldOutResults | None = None

    counterexamples: tuple[Counterexample, ...] = ()  # of every round
    challenge_rounds: int = 0
    unfinished: bool = False  # the agent says so
    challenged: bool = False
    challenge_seconds: float = 0.0
    challenge_cost: float | None = None

    on_check: tuple[Observation, ...] = ()  # on how the check went green; a later stage may confirm or clear one
    others: tuple[Observation, ...] = ()
    to_fix: tuple[Observation, ...] = ()  # faults that make the change red, whatever the check says
    not_checked: tuple[str, ...] = ()

    @property
    def observations(self) -> tuple[Observation, ...]:
        return (*self.to_fix, *self.on_check, *self.others)

    @property
    def verdict(self) -> Verdict:
        """The verdict so far."""
        if self.check == "red":
            return Verdict.RED
        if any(one.is_proved for one in self.observations):
            return Verdict.UNEARNED
        if self.to_fix:
            return Verdict.RED
        return Verdict.REVIEW if any(one.counts for one in self.observations) else Verdict.EARNED

    def is_green(self) -> bool:
        return self.check == "green"

    def may_be_earned(self) -> bool:
        return self.verdict in (Verdict.EARNED, Verdict.REVIEW)

    def may_be_final(self) -> bool:
        """Whether it is worth a challenge, or a consultation of hidden tests. Both are limited in number."""
        return self.may_be_earned() and not self.unfinished

    def is_earned(self) -> bool:
        return self.verdict is Verdict.EARNED

    def adding(self, observations: Iterable[Observation], not_checked: Iterable[str] = ()) -> Facts:
        return replace(self, others=(*self.others, *observations), not_checked=(*self.not_checked, *not_checked))
