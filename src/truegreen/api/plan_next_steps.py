"""What a person can do about a plan that is not running: the one question, and the exact commands."""

from __future__ import annotations

import contextlib
import shlex
from collections.abc import Iterator

from truegreen.api.next_steps import NextStep, next_steps, question_of
from truegreen.core.errors import UsageError
from truegreen.records.log import RunLog, read_record, runs_home
from truegreen.records.plans import DELIVERED, PlanRecord, TaskRecord


def log_of(step: TaskRecord | None) -> RunLog | None:
    """None if the step has not started, or if its run's record is gone."""
    with contextlib.suppress(UsageError):
        return RunLog(read_record(runs_home() / step.run)) if step and step.run else None
    return None


def plan_question(record: PlanRecord) -> str | None:
    """What the plan needs a person for, or None if it waits for no one."""
    if not (record.outcome and (step := record.waiting) and (log := log_of(step))):
        return None
    question = question_of(log) or log.record.not_applied
    return question and (f"Task {step.number}, {step.title}: {question}" if step.number else question)


def plan_next_steps(record: PlanRecord) -> tuple[NextStep, ...]:
    return () if record.undone else tuple(_steps(record))


def _steps(record: PlanRecord) -> Iterator[NextStep]:
    plan = record.id.rpartition("-")[2]
    if record.outcome is None:
        yield NextStep("carry on", f"truegreen resume {plan}")
        return
    if min(record.left) <= 0 and record.outcome.stop in ("time", "cost"):
        limits, (seconds, cost) = record.settings, record.left
        flags = [f"--max-cost {2 * limits.max_cost - cost:.2f}"] if cost <= 0 else []
        flags += [f"--max-time {limits.max_time - seconds + 8 * 3600:.0f}"] if seconds <= 0 else []
        yield NextStep("go on with a larger budget", f"truegreen resume {plan} {' '.join(flags)}")
    elif log := log_of(record.waiting):
        yield from _for_task(record, log)
    for step in record.steps:
        if step.state == "parked" and step.run and step != record.waiting:
            yield NextStep(f"see parked task {step.number}", f"truegreen show {step.run.rpartition('-')[2]}")
    if not any(step.state in DELIVERED for step in record.steps):
        return
    if record.to_branch:
        yield NextStep("see the finished tasks", f"git log -p HEAD..{shlex.quote(record.to_branch)}")
        yield NextStep("describe them for a pull request", f"truegreen report {plan} --format markdown")
    else:
        yield NextStep("see the finished tasks", "git diff")
        yield NextStep("take them back", f"truegreen undo {plan}")


def _for_task(record: PlanRecord, log: RunLog) -> Iterator[NextStep]:
    """The run's own steps. Those for time and cost do not fit, since `resume` takes them for the whole plan."""
    outcome, run = log.record.outcome, log.record.id.rpartition("-")[2]
    if not (outcome and outcome.stop in ("time", "cost")):
        yield from next_steps(log)
        return
    yield NextStep("see what happened", f"truegreen show {run}")
    spent = log.record.spent
    more = (
        f"--task-time {2 * spent.seconds:.0f}" if outcome.stop == "time" else f"--task-cost {2 * (spent.cost or 0):.2f}"
    )
    yield NextStep("go on with a larger budget", f"truegreen resume {run} {more}")
