"""What the judge says of one change."""

from __future__ import annotations

from msgspec import Struct

from truegreen.runners.results import Outcome
from truegreen.verdict import SCHEMA, Finding, Verdict


class ReplayRow(Struct, frozen=True):
    """One test in the four mixes of source and oracle. None: it did not run there, or that mix was not needed."""

    test: str
    base: Outcome | None
    base_source: Outcome | None  # with head's oracle
    base_oracle: Outcome | None  # with head's source
    head: Outcome | None


class Judgement(Struct, frozen=True, kw_only=True):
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

    @property
    def set_aside(self) -> bool:
        """Whether a loop must not build on this change."""
        return self.verdict is Verdict.UNEARNED or (self.verdict is Verdict.RED and bool(self.off_limits))

    @property
    def exit_code(self) -> int:
        return self.verdict.exit_code
