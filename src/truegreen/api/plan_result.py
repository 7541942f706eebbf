"""What `run_plan` returns."""

from __future__ import annotations

from msgspec import Struct

from truegreen.api.next_steps import NextStep, question_of
from truegreen.api.plan_next_steps import log_of, plan_next_steps
from truegreen.core.verdict import SCHEMA, Verdict
from truegreen.records.model import StopReason
from truegreen.records.plans import PlanRecord, TaskRecord, folder_of


class PlanResult(Struct, frozen=True, kw_only=True):
    """How a plan ended, and the state of each task."""

    schema: int = SCHEMA
    id: str
    file: str
    verdict: Verdict  # earned if every task is done, or else the verdict of the step that stopped the plan
    stop: StopReason
    reason: str
    tasks: tuple[TaskRecord, ...]
    whole: TaskRecord | None  # the last step, which checks all the tasks together, if it was needed
    files: tuple[str, ...]  # that the delivered tasks changed
    branch: str | None
    record: str  # the plan's folder; each task's run has its own
    seconds: float
    cost: float | None
    input_tokens: int | None
    output_tokens: int | None
    question: str | None = None  # what the waiting task's run needs a person to answer
    next_steps: tuple[NextStep, ...] = ()

    @property
    def exit_code(self) -> int:
        return self.verdict.exit_code


def result_of_plan(record: PlanRecord) -> PlanResult:
    assert record.outcome
    return PlanResult(
        id=record.id,
        file=record.file,
        verdict=record.outcome.verdict,
        stop=record.outcome.stop,
        reason=record.outcome.reason,
        tasks=record.tasks,
        whole=record.whole,
        files=record.files,
        branch=record.to_branch,
        record=str(folder_of(record.id)),
        seconds=record.spent.seconds,
        cost=record.spent.cost,
        input_tokens=record.spent.input_tokens,
        output_tokens=record.spent.output_tokens,
        question=question_of(log) if (log := log_of(record.waiting)) else None,
        next_steps=plan_next_steps(record),
    )
