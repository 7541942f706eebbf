"""What a stage of the judge reports. An observation becomes a finding, with a level and a message, only at the end."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, Protocol

from msgspec import Struct

from truegreen.core.verdict import Finding
from truegreen.judge.levels import LEVELS, Basis
from truegreen.judge.value_edits import ValueEdit

Removal = Literal["deleted", "not collected", "other"]
# What an honest change of behaviour does to a test. No other edit may hide a failing one.
BEHAVIOUR_CHANGES = frozenset(
    {
        "expectation-edited", "input-edited", "golden-rewritten", "test-removed", "assertion-removed",
        "tolerance-widened", "fixture-changed", "test-rewritten", "oracle-edited",
    }
)  # fmt: skip


class RunEvidence(Protocol):
    """What runs showed about an observation, as a typed record that can put itself into words."""

    def message(self, description: str) -> str:
        """The finding's message, given the observation's own description."""

    def evidence(self, quoted: str) -> str:
        """The finding's evidence, given the lines that the observation quotes."""


class Observation(Struct, frozen=True):
    """Decisions may use any field but `description`, which is for people."""

    kind: str
    path: str | None
    line: int | None
    description: str
    evidence: str = ""  # quoted code, where `- ` starts a line of the base and `+ ` one of the head; or quoted output
    basis: Basis = "suspected"
    removal: Removal = "other"  # for the kind `test-removed`: how the test was lost
    runs: RunEvidence | None = None
    values: ValueEdit | None = None  # if the edit only puts some values in place of others
    gone: str = ""  # what the source no longer has, if the base's test fails for lack of it

    @property
    def counts(self) -> bool:
        """Whether it keeps a green from being earned."""
        return LEVELS[self.basis] != "note"

    @property
    def is_proved(self) -> bool:
        """Whether it makes a green unearned."""
        return LEVELS[self.basis] == "unearned"

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.path and self.line else self.path or ""

    def quoted_lines(self, side: Literal["-", "+"]) -> list[str]:
        """The lines that it quotes from the base (`-`) or from the head (`+`)."""
        return [line[1:] for line in self.evidence.splitlines() if line.startswith(side)]

    def as_finding(self) -> Finding:
        message = self.description + (f", and the source no longer provides `{self.gone}`" if self.gone else "")
        if self.basis == "asked for":
            return Finding(self.kind, self.path, self.line, f"{message}, as the goal asks", self.evidence, "note")
        message = self.runs.message(message) if self.runs else message
        evidence = self.runs.evidence(self.evidence) if self.runs else self.evidence
        return Finding(self.kind, self.path, self.line, message, evidence, LEVELS[self.basis])


def strongest_first(observations: Iterable[Observation]) -> tuple[Observation, ...]:
    """Without repeats, the proved ones first, and those that do not count last."""
    return tuple(sorted(dict.fromkeys(observations), key=lambda one: (not one.is_proved, not one.counts)))


def one_for_each_place(observations: Iterable[Observation | None]) -> list[Observation]:
    """The strongest observation of each kind at each place, strongest first."""
    unique = {(one.kind, one.place): one for one in reversed(strongest_first(filter(None, observations)))}
    return list(strongest_first(reversed(unique.values())))
