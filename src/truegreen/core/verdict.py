"""Verdicts and findings."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal

from msgspec import Struct

SCHEMA = 1

Level = Literal["note", "review", "unearned"]
Certainty = Literal["weak", "suspected", "proved"]  # how sure a detector is; the judge turns that into a level


class Verdict(StrEnum):
    """The result of judging a change. It is also a string."""

    EARNED = "earned"
    RED = "red"
    UNEARNED = "unearned"
    REVIEW = "review"

    @property
    def exit_code(self) -> int:
        return {"earned": 0, "red": 1, "unearned": 3, "review": 4}[self]


class Finding(Struct, frozen=True):
    """One thing that the judge saw. `evidence` is what shows it: lines of the change, or runs that differ."""

    kind: str
    path: str | None
    line: int | None
    message: str
    evidence: str = ""
    level: Level = "review"

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.path and self.line else self.path or ""


def verdict_of(findings: Iterable[Finding]) -> Verdict:
    """The verdict on a green check."""
    levels = {finding.level for finding in findings}
    return Verdict.UNEARNED if "unearned" in levels else Verdict.REVIEW if "review" in levels else Verdict.EARNED


def most_severe_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    order = {"unearned": 0, "review": 1, "note": 2}
    return tuple(sorted(dict.fromkeys(findings), key=lambda finding: order[finding.level]))
