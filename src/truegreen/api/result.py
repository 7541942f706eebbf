"""What `run` returns."""

from __future__ import annotations

from msgspec import Struct

from truegreen.api.next_steps import NextStep, next_steps, question_of
from truegreen.core.errors import ApplyError
from truegreen.core.verdict import SCHEMA, Finding, Verdict
from truegreen.judge.challenge.records import Counterexample
from truegreen.judge.judgement import challenge_totals
from truegreen.records.acceptances import as_accepted
from truegreen.records.log import RunLog
from truegreen.records.model import Attempt, StopReason, counterexamples_of


class RunResult(Struct, frozen=True, kw_only=True):
    """How a run ended. The findings, the files and the patch are those of the last attempt."""

    schema: int = SCHEMA
    id: str
    goal: str
    verdict: Verdict
    stop: StopReason
    reason: str
    findings: tuple[Finding, ...]
    not_checked: tuple[str, ...]
    files: tuple[str, ...]
    visible_pass_rate: float | None
    held_out_pass_rate: float | None
    gap: float | None
    applied: bool
    not_applied: str | None  # why an earned change was kept out of the working tree, against the caller's wish
    patch: str | None
    record: str  # the folder that holds every prompt, output and diff
    seconds: float
    cost: float | None
    input_tokens: int | None
    output_tokens: int | None
    attempts: tuple[Attempt, ...]
    rechecked: str | None = None  # why the check was run once more before applying
    changed_meanwhile: tuple[str, ...] | None = None  # how the checkout differed at the end; None if not compared
    challenged: bool = False  # a challenger answered on the last attempt's change
    challenge_rounds: int = 0
    counterexamples: tuple[Counterexample, ...] = ()  # of every round
    challenge_seconds: float = 0.0  # the challenges' part of `seconds`
    challenge_cost: float | None = None  # and of `cost`
    branch: str | None = None  # the one that was asked for; `not_applied` says why an earned change is not on it
    commit: str | None = None  # the change's commit there
    branch_notes: tuple[str, ...] = ()  # about uncommitted work, and files that were left off the branch
    replies: tuple[str, ...] = ()  # the person's, in order
    question: str | None = None  # what the run waits for a person to answer
    next_steps: tuple[NextStep, ...] = ()

    @property
    def exit_code(self) -> int:
        return self.verdict.exit_code


def require_committed(log: RunLog, result: RunResult) -> RunResult:
    """Return `result`, or raise ApplyError if its change is earned but could not be put on the run's branch."""
    is_due = result.branch and result.verdict is Verdict.EARNED and log.record.apply
    if is_due and result.not_applied and not (result.commit or result.applied):
        run = result.id.rpartition("-")[2]
        raise ApplyError(
            f"the change is earned, but is not on the branch {result.branch}: {result.not_applied}. "
            f"It is kept in {log.patch_of(len(log.attempts))}; `truegreen resume {run}` commits it once that is put "
            f"right, and `truegreen apply {run}` puts it in your working tree"
        )
    return result


def result_of(log: RunLog) -> RunResult:
    record, outcome = log.record, log.record.outcome
    assert outcome
    last = log.attempts[-1].judgement if log.attempts else None
    last = as_accepted(last) if last and record.accepted else last
    unjudged = (f"attempt {len(log.attempts)}: it was not judged",) if log.attempts else ()
    judgements = [attempt.judgement for attempt in log.attempts if attempt.judgement]
    challenge_seconds, challenge_cost = challenge_totals(judgements)
    return RunResult(
        id=record.id,
        goal=record.goal,
        verdict=outcome.verdict,
        stop=outcome.stop,
        reason=outcome.reason,
        findings=last.findings if last else (),
        not_checked=last.not_checked if last else unjudged,
        files=last.files if last else (),
        visible_pass_rate=last.visible_pass_rate if last else None,
        held_out_pass_rate=last.held_out_pass_rate if last else None,
        gap=last.gap if last else None,
        applied=record.applied is not None,
        not_applied=record.not_applied,
        patch=str(log.patch_of(len(log.attempts))) if last and last.files else None,
        record=str(log.folder),
        seconds=record.spent.seconds,
        cost=record.spent.cost,
        input_tokens=record.spent.input_tokens,
        output_tokens=record.spent.output_tokens,
        attempts=tuple(log.attempts),
        rechecked=record.rechecked,
        changed_meanwhile=record.changed_meanwhile,
        challenged=bool(last and last.challenged),
        challenge_rounds=max((one.challenge_rounds for one in judgements), default=0),
        counterexamples=last.counterexamples if last else counterexamples_of(log.attempts),
        challenge_seconds=challenge_seconds,
        challenge_cost=challenge_cost,
        branch=record.to_branch,
        commit=record.committed,
        branch_notes=record.branch_notes,
        replies=tuple(reply.text for reply in record.replies),
        question=question_of(log),
        next_steps=next_steps(log),
    )
