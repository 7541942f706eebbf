"""What a person can do about a run that has ended: the one question, and the exact commands."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from msgspec import Struct

from truegreen.core.globs import literal
from truegreen.core.verdict import Verdict
from truegreen.records.log import RunLog


class NextStep(Struct, frozen=True):
    purpose: str
    command: str  # TEXT and GLOB stand for what the person fills in


def why_not_acceptable(log: RunLog) -> str | None:
    """None if the last change awaits review. A blocked agent makes a run `review` even if its change is red."""
    outcome, last = log.record.outcome, log.attempts[-1].judgement if log.attempts else None
    if outcome is None:
        return "it has not ended"
    if outcome.verdict is not Verdict.REVIEW:
        return "it is already accepted" if log.record.accepted else f"it is {outcome.verdict}"
    if not last or not last.files:
        return "it has no change"
    if last.verdict not in (Verdict.REVIEW, Verdict.EARNED):
        return f"its change is {last.verdict}"
    return None if log.record.applied in (None, len(log.attempts)) else "another of its attempts is applied"


def disputed_tests(log: RunLog) -> list[str]:
    """The files of the counterexamples that the last change fails."""
    last = log.attempts[-1].judgement if log.attempts else None
    return [one.path for one in last.unanswered] if last else []


def question_of(log: RunLog) -> str | None:
    """What the run needs a person for, or None if it waits for no one."""
    record, outcome = log.record, log.record.outcome
    if not outcome or outcome.verdict is not Verdict.REVIEW or record.accepted or record.applied is not None:
        return None
    last = log.attempts[-1]
    if outcome.stop == "blocked":
        return f"The agent stopped, and says: {last.blocked}"
    reason = last.judgement.reason if last.judgement else outcome.reason
    return f"No change was made: {outcome.reason}." if why_not_acceptable(log) else f"Is this change right? {reason}"


def next_steps(log: RunLog) -> tuple[NextStep, ...]:
    return tuple(NextStep(*step) for step in _steps(log))


def _steps(log: RunLog) -> Iterator[tuple[str, str]]:
    record, run = log.record, log.record.id.rpartition("-")[2]
    last = log.attempts[-1].judgement if log.attempts else None
    if record.applied is not None:
        yield "see the change", "git diff"
        yield "take it back", f"truegreen undo {run}"
    elif record.committed:
        yield "see the change", f"git log -p HEAD..{shlex.quote(record.to_branch or '')}"
        yield "describe it for a pull request", f"truegreen report {run} --format markdown"
    elif record.outcome is None:
        yield "carry on", f"truegreen resume {run}"
    elif record.outcome.verdict is Verdict.EARNED or record.accepted:
        if last and last.files:
            yield "see the change", f"truegreen show {run} --diff"
            if record.to_branch and record.not_applied:
                yield "commit it, once that is put right", f"truegreen resume {run}"
            yield "put it in your working tree", f"truegreen apply {run}"
    else:
        yield from _answers(log, run)
        yield from _ways_to_resume(log, run)


def _answers(log: RunLog, run: str) -> Iterator[tuple[str, str]]:
    record, reply = log.record, f'truegreen reply --run {run} "TEXT"'
    is_blocked = record.outcome is not None and record.outcome.stop == "blocked"
    disputed = disputed_tests(log)
    if why_not_acceptable(log):
        yield "see what happened", f"truegreen show {run}"
        yield "answer the agent" if is_blocked else "tell the agent more", reply
    else:
        then = "go on with the plan" if record.task else "commit it" if record.to_branch else "apply it"
        yield "see the change", f"truegreen show {run} --diff"
        yield f"accept it{' without the counterexample' * bool(disputed)}, and {then}", f"truegreen accept {run}"
        yield "answer the agent" if is_blocked else "send it back", reply
    if disputed:
        yield "drop the counterexample, and go on", f"{reply} {_allowing(disputed, record.folder)}"
    elif is_blocked:
        yield "if a test is wrong, let it change", f"{reply} --allow GLOB"


def _allowing(paths: list[str], folder: str) -> str:
    """The flags for these files, as typed in the run's folder."""
    return " ".join(f"--allow {shlex.quote(literal(path.removeprefix(f'{folder}/')))}" for path in paths)


def _ways_to_resume(log: RunLog, run: str) -> Iterator[tuple[str, str]]:
    assert log.record.outcome
    stop, spent, made = log.record.outcome.stop, log.record.spent, len(log.attempts)
    budgets: dict[str, str] = {
        "attempts": f"--attempts {made + 3}",
        "cost": f"--max-cost {2 * (spent.cost or 0):.2f}",
        "time": f"--max-time {spent.seconds + 8 * 3600:.0f}",
        "holdout": f"--holdout-limit {made + 1} --attempts {made + 3}",
    }
    if stop in budgets:
        yield "go on with a larger budget", f"truegreen resume {run} {budgets[stop]}"
    last = log.attempts[-1].judgement if log.attempts else None
    if last and last.suggested_flags and stop != "blocked":
        yield "if the hint applies", f"truegreen resume {run} {shlex.join(last.suggested_flags)}"
