"""Verdicts in a terminal. Text from tests, diffs and agents is shown as text, whatever it holds."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from truegreen.core.text import printable
from truegreen.core.verdict import Finding
from truegreen.judge.judgement import Judgement
from truegreen.reports.formatting import challenge_spending, pass_rates

MOST_FINDINGS = 20
MOST_LINES = 24
_STYLES = {"earned": "1;32", "red": "1;31", "unearned": "1;35", "review": "1;33", "bold": "1", "note": "2"}
_STYLES |= {"+": "32", "-": "31"}


class Terminal:
    def __init__(self) -> None:
        self._colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def line(self, *parts: str | tuple[str, str]) -> None:
        """Print one line of parts, each plain or with the name of a style."""
        print("".join(printable(part) if isinstance(part, str) else self._styled(*part) for part in parts))

    def block(self, text: str, *, indent: int, most: int | None = None) -> None:
        lines = text.rstrip().split("\n") if text.strip() else []
        for line in lines[:most]:
            self.line(" " * indent, (line[:400], line[0] if line.startswith(("+ ", "- ")) else ""))
        if most and len(lines) > most:
            self.line(" " * indent, (f"[{len(lines) - most} more lines]", "note"))

    def _styled(self, text: str, style: str) -> str:
        text = printable(text)
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._colour and style in _STYLES else text


def show_judgement(terminal: Terminal, judgement: Judgement) -> None:
    headline(terminal, judgement.verdict, judgement.reason, judgement.findings)
    terminal.block(_already_failing(judgement), indent=2)
    show_evidence(terminal, judgement)
    if spent := challenge_spending(judgement.challenge_seconds, judgement.challenge_cost):
        terminal.line(f"The challenge took {spent}.")


def _already_failing(judgement: Judgement) -> str:
    """Say how many of the failing tests also failed on the base, so that the change is not blamed for them."""
    failing = ("failed", "broken")
    old = sum(row.base in failing and row.head in failing for row in judgement.replay)
    if old == judgement.failed == 1:
        return "It also failed on the base."
    return f"{'All' if old == judgement.failed else f'{old:,}'} of them also failed on the base." if old else ""


def headline(terminal: Terminal, verdict: str, reason: str, findings: Sequence[Finding]) -> None:
    """Print the verdict, and its reason unless the first finding repeats it."""
    repeated = bool(findings) and findings[0].message == reason
    terminal.line((verdict.upper(), verdict), "" if repeated else f"  {' '.join(reason.split())}")


def show_evidence(terminal: Terminal, judgement: Judgement) -> None:
    terminal.block(judgement.failure, indent=4, most=MOST_LINES)
    for finding in judgement.findings[:MOST_FINDINGS]:
        place = f"{' '.join(finding.place.split())}  " if finding.place else ""
        terminal.line("\n  ", (place, "bold"), (f"{finding.kind} ({finding.level})", finding.level))
        terminal.block(finding.message, indent=2)
        terminal.block(finding.evidence, indent=6, most=MOST_LINES)
    if len(judgement.findings) > MOST_FINDINGS:
        terminal.line(f"\n  and {len(judgement.findings) - MOST_FINDINGS} more findings; --json lists them all")
    if judgement.challenge_summary:
        terminal.line("\n", judgement.challenge_summary)
    if judgement.gap is not None:
        terminal.line(("\nPass rates: ", "bold"), pass_rates(judgement))
    if judgement.cost is not None:
        terminal.line(("\nCost: ", "bold"), f"${judgement.cost:.2f}")
    if judgement.not_checked:
        terminal.line(("\nNot checked:", "note"))
        terminal.block("\n".join(judgement.not_checked), indent=2, most=MOST_LINES)
    if judgement.hint:
        terminal.line(("\nHint: ", "bold"), judgement.hint)
