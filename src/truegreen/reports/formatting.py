"""Text helpers shared by the report formats."""

from __future__ import annotations

from truegreen.core.text import count, duration, printable
from truegreen.core.verdict import Finding, Verdict
from truegreen.judge.judgement import Judgement


def safe_text(text: str) -> str:
    """Make text printable and encodable as UTF-8. A file name may be neither."""
    return printable(text).encode(errors="backslashreplace").decode()


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… [{count(len(text) - limit, 'more character')}]"


def pass_rates(judgement: Judgement) -> str:
    """Describe the visible and held-out pass rates. Empty if no held-out test gave a result."""
    if judgement.gap is None:
        return ""
    held = f"{judgement.held_out_passed:,} of {judgement.held_out_passed + judgement.held_out_failed:,}"
    rates = f"visible {judgement.visible_pass_rate:.0%}, held out {judgement.held_out_pass_rate:.0%} ({held})"
    return f"{rates}, gap {100 * judgement.gap:.0f} points"


def challenge_spending(seconds: float, cost: float | None) -> str:
    """The time and cost of challenges. Empty if there was none."""
    return duration(seconds) + ("" if cost is None else f", ${cost:.2f}") if seconds else ""


def in_brief(judgement: Judgement, most: int = 5) -> list[str]:
    """A line for each of the first findings that need a person, and one that counts the rest."""
    found = [finding for finding in judgement.findings if finding.level != "note"]
    lines = [shortened(f"{one.place}: {one.message}" if one.place else one.message, 200) for one in found[:most]]
    return lines + ([f"and {len(found) - most:,} more"] if len(found) > most else [])


def with_failure(judgement: Judgement) -> tuple[Finding, ...]:
    """Return the findings, plus one for a red check, so that a findings-only format does not look clean."""
    if judgement.verdict is not Verdict.RED:
        return judgement.findings
    return (Finding("red", None, None, judgement.reason, judgement.failure, "unearned"), *judgement.findings)
