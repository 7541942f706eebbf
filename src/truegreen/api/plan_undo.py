"""Takes a plan's tasks back out of the working tree."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from truegreen.api.plan_file import untick
from truegreen.core.errors import ApplyError, UsageError
from truegreen.records.log import read_record, runs_home
from truegreen.records.model import RunRecord
from truegreen.records.plans import DELIVERED, holding_plan, read_plan_record, save_plan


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
    with holding_plan(plan.root, plan.file):
        plan, files = read_plan_record(plan_id), []
        delivered = [step for step in plan.steps if step.state in DELIVERED and only in (None, step.run)]
        runs = sorted(((read_record(runs_home() / s.run), s) for s in delivered if s.run), key=lambda r: -r[0].started)
        if not runs:
            raise UsageError(f"there is nothing to undo: {f'run {only}' if only else f'plan {plan.id}'} is not applied")
        for run, step in runs:
            try:
                files += undo_run(run)
            except ApplyError as error:
                error.add_note(f"this stopped the undo at: {step.title}; the tasks before it are still applied")
                raise
            if step.number and untick(Path(plan.file), step.key, runs_home() / run.id):
                files.append(plan.file.removeprefix(f"{plan.root}/"))
            tasks = tuple(one.reopened() if one.key == step.key else one for one in plan.tasks)
            save_plan(plan := replace(plan, tasks=tasks, whole=None, outcome=None))
        save_plan(replace(plan, undone=only is None))
    return sorted(set(files))
