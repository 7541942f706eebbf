"""A run as the description of a pull request."""

from __future__ import annotations

from collections.abc import Sequence

from truegreen.core.quoting import fenced
from truegreen.core.text import clip, count
from truegreen.judge.challenge.records import Counterexample
from truegreen.judge.judgement import Judgement
from truegreen.records import index
from truegreen.records.log import RunLog
from truegreen.reports.diff import files_of
from truegreen.reports.formatting import pass_rates, safe_text
from truegreen.reports.markdown import MOST_BYTES, code, prose

MOST_ITEMS = 50
_PARTS = 8  # the goal, the verdict, five lists, and the headings


def description(log: RunLog) -> str:
    return "\n\n".join(sections(log)) + "\n"


def sections(log: RunLog, *, level: int = 2, most_bytes: int = MOST_BYTES) -> list[str]:
    """The paragraphs that describe one run, with secrets masked, under headings of this level.

    Together they fit in `most_bytes`, if that is 2,000 or more. Each section has an equal share, so that a long one
    never pushes out what was not checked.
    """
    record, share, mark = log.record, most_bytes // _PARTS, "#" * level
    number = record.applied or len(log.attempts)
    judgement = log.mask(log.attempts[number - 1].judgement) if number else None
    parts = {"Goal": _goal(log.mask(record.whole_goal), share), "What changed": _items(_changed(log, number), share)}
    parts["Verdict"] = _verdict(log, judgement, share)
    if judgement:
        findings = [one for one in judgement.findings if one.level != "note"]
        parts["Tests that prove it"] = _proof(judgement, share)
        parts["Findings"] = _items([f"{code(one.kind)}: {prose(one.message, 300)}" for one in findings], share)
        found = _items([_counterexample(one) for one in judgement.counterexamples], share)
        parts["Counterexamples"] = f"{judgement.challenge_summary}\n\n{found}".strip()
    parts["Not checked"] = _items([prose(limit, 300) for limit in _not_checked(log, judgement)], share)
    return [part for title, body in parts.items() if body for part in (f"{mark} {title}", body)]


def _goal(goal: str, most_bytes: int) -> str:
    """A goal of several lines goes in a fence, which keeps its layout."""
    text, limit = safe_text(goal.replace("\r\n", "\n").strip()), most_bytes
    if "\n" not in text and text[:1].isalpha() and len((line := prose(text, limit)).encode()) <= most_bytes:
        return line
    while len((block := fenced(text if len(text) <= limit else f"{text[:limit]}…")).encode()) > most_bytes and limit:
        limit = limit * 3 // 4
    return block


def _changed(log: RunLog, attempt: int) -> list[str]:
    patch = log.patch_of(attempt)
    return [
        f"{code(clip(log.mask(file.path), 200))} (+{file.added:,} -{file.deleted:,})"
        + (f", {prose(log.mask(file.note), 200)}" if file.note else "")
        for file in files_of(patch.read_bytes() if patch.exists() else b"")
    ]


def _verdict(log: RunLog, judgement: Judgement | None, most_bytes: int) -> str:
    record = log.record
    state, reason = index.state_of(record), record.outcome.reason if record.outcome else "the run has no verdict yet"
    if judgement and record.applied and record.applied != len(log.attempts):
        state, reason = judgement.verdict, judgement.reason
    if record.accepted:
        state, reason = "accepted", "it got review, and a person accepted it"
    lines = [f"**{state}:** {prose(reason, min(500, most_bytes // 8))}"]
    lines += [f"Check: {code(clip(command, 200))}" for command in log.mask(record.settings.check)]
    if judgement and judgement.passed + judgement.failed:
        lines.append(f"{count(judgement.passed, 'test')} passed, and {judgement.failed:,} failed")
    lines += [f"Pass rates: {pass_rates(judgement)}"] if judgement and judgement.gap is not None else []
    return _items(lines, most_bytes)


def _proof(judgement: Judgement, most_bytes: int) -> str:
    if not judgement.proof:
        return "No single test is known to fail without this change and pass with it."
    tests = _items([code(clip(test, 200)) for test in judgement.proof], most_bytes)
    return f"These fail without the change, and pass with it:\n\n{tests}"


def _counterexample(one: Counterexample) -> str:
    state = ("fixed, and its test is in the change" if one.delivered else "fixed") if one.fixed else "**not fixed**"
    return f"{code(clip(one.path, 200))}: {state}; {prose(one.basis_in_words, 300)}"


def _not_checked(log: RunLog, judgement: Judgement | None) -> list[str]:
    limits = list(judgement.not_checked) if judgement else ["the change was not judged"]
    return [*log.record.branch_notes, *limits]


def _items(lines: Sequence[str], most_bytes: int) -> str:
    shown = []
    for line in lines[:MOST_ITEMS]:
        if (most_bytes := most_bytes - len(line.encode()) - 3) < 0:
            break
        shown.append(f"- {line}")
    return "\n".join([*shown, *([f"- and {len(lines) - len(shown):,} more"] if len(lines) > len(shown) else [])])
