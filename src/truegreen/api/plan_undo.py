"""Takes a plan's tasks back out of the working tree."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from truegreen.api.plan_file import untick
from truegreen.core.errors import ApplyError, UsageError
from truegreen.records import index
from truegreen.records.log import read_record, runs_home
from truegreen.records.model import RunRecord
from truegreen.records.plans import DELIVERED, PlanRecord, holding_plan, read_plan_record, save_plan
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace


def undo_plan(plan_id: str, only: str | None, undo_run: Callable[[RunRecord], list[str]]) -> list[str]:
    """Undo the delivered steps, last first, or `only` the one with that run, and open their boxes again.

    It stops at a task whose files were edited since. A second call goes on from there.
    """
    plan = read_plan_record(plan_id)
    if plan.to_branch:
        raise UsageError(
            f"there is nothing to undo in your working tree: plan {plan.id} is on a branch, "
            f"which `git branch -D {shlex.quote(plan.to_branch)}` deletes"
        )
    with holding_plan(plan.root, plan.file), Workspace(Repo.find(plan.root)) as workspace:
        plan, files = read_plan_record(plan_id), []
        if not (runs := [run for run in _runs_to_undo(plan) if only in (None, run.id)]):
            raise UsageError(f"there is nothing to undo: {f'run {only}' if only else f'plan {plan.id}'} is not applied")
        for run in runs:
            assert run.task
            save_plan(replace(plan, outcome=None, error=unfinished_undo(only or plan.id)))  # what a kill leaves
            try:
                files += undo_run(run)
            except (ApplyError, UsageError) as error:
                if index.find_run(run.id).applied == run.applied:
                    save_plan(plan)
                error.add_note(f"this stopped the undo at: {run.task.title}; the tasks before it are still applied")
                raise
            is_ticked = any(step.run == run.id for step in plan.tasks)
            if is_ticked and untick(workspace.store, Path(plan.file), run.task.key, runs_home() / run.id):
                files.append(plan.file.removeprefix(f"{plan.root}/"))
            tasks = tuple(step.reopened() if step.run == run.id else step for step in plan.tasks)
            undone = only is None and run is runs[-1]
            save_plan(plan := replace(plan, tasks=tasks, whole=None, outcome=None, error=None, undone=undone))
    return sorted(set(files))


def unfinished_undo(record_id: str) -> str:
    return f"undoing has not finished, so a task may be partly there; `truegreen undo {record_id}` ends it"


def _runs_to_undo(plan: PlanRecord) -> list[RunRecord]:
    """Newest first. A kill can leave a run's files in the checkout before the plan's record has them."""
    delivered = {step.run for step in plan.steps if step.state in DELIVERED}
    current = {step.run for step in plan.steps}
    runs = {run.id: run for run in index.records(Path(plan.root)) if run.task and run.task.plan == plan.id}
    runs |= {name: read_record(runs_home() / name) for name in delivered - runs.keys() if name}  # raises if damaged
    due = [
        run
        for run in runs.values()
        if run.id in delivered or index.has_files_to_undo(run) or (run.id in current and not run.apply)
    ]
    return sorted(due, key=lambda run: -run.started)
