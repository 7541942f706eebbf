"""The messages of the commits on a run's branch."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence

from truegreen.core.quoting import plain
from truegreen.core.text import clip
from truegreen.core.verdict import Verdict
from truegreen.judge.judgement import Judgement
from truegreen.judge.plan_task import UNPROVEN
from truegreen.records.log import RunLog

WIDTH = 72
MOST_ITEMS = 20
GOAL_LIMIT = 4000


def message_of(log: RunLog, attempt: int) -> str:
    """A subject from the goal, and a body with the whole goal and the evidence. Secrets are masked."""
    record, judgement = log.record, log.attempts[attempt - 1].judgement
    goal = plain(log.mask(record.goal)).strip()
    subject = subject_of(log.mask(record.task.title) if record.task else goal)
    rest = f"{goal}\n".removeprefix(f"{subject}\n").strip()
    parts = [subject, rest if len(rest) <= GOAL_LIMIT else f"{rest[:GOAL_LIMIT]}…"]
    parts.append(_section("Check", log.mask(record.settings.check)))
    parts += _evidence(judgement) if judgement else ["This change was not judged."]
    parts += [_section("The user's replies", log.mask([reply.text for reply in record.replies]))]
    parts += ["The user reviewed this change, and accepted it."] * record.accepted
    return _joined([*parts, f"Truegreen-Run: {record.id}"])


def subject_of(goal: str) -> str:
    """The first line, without a heading's marks, cut at the end of a word."""
    line = " ".join(re.sub(r"^#+\s", "", plain(goal).strip().partition("\n")[0]).split())
    return line if len(line) <= WIDTH else f"{line[: WIDTH - 1].rsplit(' ', 1)[0]}…"


def _evidence(judgement: Judgement) -> list[str]:
    found = (f"{one.kind}: {one.message}" for one in judgement.findings if one.level != "note")
    counterexamples = (
        f"{one.path} ({'fixed' if one.fixed else 'not fixed'}): {one.basis_in_words}"
        for one in judgement.counterexamples
    )
    is_unproven = judgement.verdict is Verdict.EARNED and any(one.kind == UNPROVEN for one in judgement.findings)
    return [
        _wrapped(f"Verdict: {'' if is_unproven else f'{judgement.verdict}; '}{judgement.reason}"),
        _section("Tests that fail without this change and pass with it", judgement.proof),
        _section("Findings", list(found)),
        _wrapped(judgement.challenge_summary),
        _section("Counterexamples", list(counterexamples)),
        _section("Not checked", judgement.not_checked),
    ]


def message_of_uncommitted(log: RunLog, paths: Sequence[str]) -> str:
    about = (
        "These changes were in the working tree when truegreen started. The agent did not write them and truegreen "
        "did not judge them, so the check may fail here. The commits after this one were checked together with them."
    )
    return _joined(
        ["Add the work that was uncommitted at the start", _wrapped(about), _section("Files", log.mask(paths))]
    )


def _section(title: str, items: Sequence[str]) -> str:
    lines = [_wrapped(f"- {item}", "  ") for item in items[:MOST_ITEMS]]
    lines += [f"- and {len(items) - MOST_ITEMS:,} more"] if len(items) > MOST_ITEMS else []
    return "\n".join([f"{title}:", *lines]) if lines else ""


def _wrapped(text: str, indent: str = "") -> str:
    line = clip(plain(text), 500)
    return textwrap.fill(line, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


def _joined(parts: list[str]) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"
