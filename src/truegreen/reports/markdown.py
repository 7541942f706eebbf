"""A judgement as Markdown, for a job summary or a comment on a pull request."""

from __future__ import annotations

import itertools
import re

from truegreen.core.quoting import fenced, longest_ticks
from truegreen.core.text import clip, count
from truegreen.core.verdict import Finding
from truegreen.judge.judgement import Judgement
from truegreen.reports.formatting import in_brief, pass_rates, safe_text, shortened

MOST_BYTES = 60_000  # a comment on GitHub holds 65,536 characters
MOST_ITEMS = 20
_ORDINARY = re.compile(r"""["(]?[^\W_]+(?:['-][^\W_]+|[.,]\d+)*%?[")]?[.,;:]?""")
_OWN_SPAN = re.compile(r"(?<!\S)(`[^`\s][^`]*`[.,;:]?)(?!\S)")


def markdown(judgement: Judgement) -> str:
    top = [opening(judgement.verdict, judgement.reason)]
    top += [judgement.challenge_summary] if judgement.challenge_summary else []
    top += [f"**Pass rates:** {pass_rates(judgement)}"] if judgement.gap is not None else []
    top += [_block(judgement.failure)] if judgement.failure.strip() else []
    top += [_block(judgement.hint)] if judgement.hint else []
    closing = _not_checked(judgement.not_checked)
    bytes_left = MOST_BYTES - sum(len(part.encode()) + 2 for part in (*top, *closing))
    findings: list[str] = []
    for finding in judgement.findings:
        part = _finding(finding)
        if (bytes_left := bytes_left - len(part.encode()) - 2) < 0:
            rest = len(judgement.findings) - len(findings)
            findings.append(f"And {count(rest, 'more finding')}; `--format json` lists them all.")
            break
        findings.append(part)
    return "\n\n".join([*top, *findings, *closing]) + "\n"


def brief_markdown(judgement: Judgement) -> str:
    items = "".join(f"- {prose(line)}\n" for line in in_brief(judgement) or [judgement.reason])
    return f"## truegreen: {judgement.verdict}\n\n{items}"


def opening(verdict: str, reason: str) -> str:
    return f"## truegreen: {verdict}\n\n**Why:** {prose(reason)}"


def _finding(finding: Finding) -> str:
    place = f" in {code(clip(finding.place, 300))}" if finding.place else ""
    parts = [f"### {code(finding.kind)}{place}", f"**{finding.level}:** {prose(finding.message)}"]
    return "\n\n".join(parts + ([_block(finding.evidence)] if finding.evidence.strip() else []))


def _not_checked(limits: tuple[str, ...]) -> list[str]:
    items = [f"- {prose(limit, 300)}" for limit in limits[:MOST_ITEMS]]
    items += [f"- and {len(limits) - MOST_ITEMS:,} more"] if len(limits) > MOST_ITEMS else []
    return ["### Not checked", "\n".join(items)] if items else []


def prose(text: str, limit: int = 1000) -> str:
    """Return one line with all but ordinary words in code spans. Backslashes would not stop mentions or links."""
    parts = _OWN_SPAN.split(" ".join(safe_text(clip(text, limit)).split()))  # the odd ones are code spans already
    return " ".join(filter(None, (part if index % 2 else _quoted(part) for index, part in enumerate(parts))))


def _quoted(text: str) -> str:
    runs = itertools.groupby(text.split(), key=lambda word: bool(_ORDINARY.fullmatch(word)))
    return " ".join(" ".join(words) if ordinary else _as_code(" ".join(words)) for ordinary, words in runs)


def _as_code(words: str) -> str:
    """A code span, with a comma or semicolon at its end left outside."""
    return code(words[:-1]) + words[-1] if len(words) > 1 and words[-1] in ",;" else code(words)


def code(text: str) -> str:
    line = " ".join(safe_text(text).split())
    ticks, pad = "`" * (longest_ticks(line) + 1), " " if "`" in line else ""
    return f"{ticks}{pad}{line}{pad}{ticks}"


def _block(text: str) -> str:
    body = shortened(safe_text(text.rstrip()), 4000)
    return fenced(body, "diff" if body.startswith(("- ", "+ ")) else "text")
