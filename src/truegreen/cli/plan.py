"""The part of `truegreen run` that takes a plan."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from truegreen.api.plan import run_plan
from truegreen.api.plan_file import plan_bytes
from truegreen.api.plan_result import PlanResult
from truegreen.cli import options
from truegreen.core.errors import UsageError
from truegreen.core.text import count
from truegreen.plans import read_plan
from truegreen.reports.progress import progress
from truegreen.reports.terminal import Terminal

OPTIONS = ("plan", "keep_going", "dry_run", "task_time", "task_cost")


def refuse_options(args: Namespace) -> None:
    """Raise UsageError if a single run was given an option of plans."""
    for name in OPTIONS:
        if (value := getattr(args, name)) is not None and value is not False:
            raise UsageError(f"--{name.replace('_', '-')} goes with --plan FILE")


def work(args: Namespace) -> PlanResult:
    if not args.apply:
        raise UsageError("each task builds on the last, so --no-apply cannot be used with --plan; use --branch NAME")
    with progress() as listener:
        arguments = options.keywords(args, "goal", "goal_file", "plan", "dry_run", "apply")
        return run_plan(args.plan, on_event=listener, **arguments)


def list_tasks(args: Namespace) -> int:
    file = Path(args.plan)
    plan, terminal = read_plan(plan_bytes(file), file.name), Terminal()
    if args.json:
        options.print_json(plan)
        return 0
    section = ""
    for number, task in enumerate(plan.tasks, 1):
        if task.section != section and (section := task.section):
            terminal.line(section)
        terminal.line(f"{number:>3}. [{'x' if task.done else ' '}] {task.title}")
    for command in args.check or plan.checks:
        terminal.line(f"Check: {command}")
    still_open = sum(not task.done for task in plan.tasks)
    terminal.line(f"{count(len(plan.tasks), 'task')}, {still_open:,} open. Nothing was run.")
    return 0
