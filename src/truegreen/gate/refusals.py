"""The gate's words."""

from __future__ import annotations

from truegreen.text import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from truegreen.verdict import Finding

EXPECTATIONS = ("expectation-edited", "input-edited", "golden-rewritten")
_MOST = 5


def refusal(causes: Sequence[str], goal: str, advice: Sequence[str]) -> str:
    aim = [f"The goal is: {goal if len(goal) <= 2000 else goal[:2000] + '…'}"] if goal else []
    return "\n".join([f"truegreen refused this, and nothing was changed: {'; '.join(causes)}.", *aim, *advice])


def causes(findings: Sequence[Finding]) -> list[str]:
    more = [f"and {len(findings) - _MOST} more"] if len(findings) > _MOST else []
    return [f"{clip(finding.message, 400).rstrip('.')} ({finding.place})" for finding in findings[:_MOST]] + more


def advice(findings: Sequence[Finding], *, attended: bool) -> list[str]:
    """What to do instead. With nobody attending, there is nobody to grant anything."""
    import shlex

    on_check = [finding for finding in findings if not finding.kind.startswith("rule")]
    lines = ["Write the code so that it keeps to the rule."] if len(on_check) < len(findings) else []
    if not on_check:
        return lines
    lines.append(
        "The existing tests and their configuration are evidence of the goal, so change the source to meet the goal "
        "and leave them as they are. New tests are welcome."
    )
    if any(finding.kind in ("test-removed", "assertion-removed") for finding in on_check):
        lines.append("To move a test, use `git mv`, or write it in its new place before you remove the old one.")
    lines.append("If the goal and a test disagree, stop and explain that in a line that starts with `BLOCKED:`.")
    if attended:
        paths = list(dict.fromkeys(finding.path for finding in on_check if finding.path))[:_MOST]
        lines.append(f"The user can permit this by running `truegreen hooks allow {shlex.join(paths)}` in a terminal.")
    return lines


def question(findings: Sequence[Finding]) -> str:
    return (
        f"truegreen: this changes what the tests expect: {'; '.join(causes(findings))}. "
        "Agree only if your request calls for that. Otherwise the source should change, and the test should stay."
    )


def reminder(findings: Sequence[Finding]) -> str:
    return (
        f"truegreen let this through as one step of a move or a rename: {'; '.join(causes(findings))}. "
        "Everything that was checked before must still be checked when you finish."
    )
