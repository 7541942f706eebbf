from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from truegreen.api.plan_result import result_of_plan
from truegreen.api.result import result_of
from truegreen.api.run import find_run
from truegreen.cli import options
from truegreen.core.errors import UsageError
from truegreen.core.text import printable
from truegreen.core.verdict import SCHEMA
from truegreen.records import index
from truegreen.records.listing import runs_and_plans
from truegreen.records.log import RunLog
from truegreen.records.plans import DELIVERED, PlanRecord, find_plan
from truegreen.reports.plan_model import plan_view
from truegreen.reports.terminal import Terminal
from truegreen.reports.terminal_plan import show_plan
from truegreen.reports.terminal_run import show_history, show_result
from truegreen.workspace.git import Repo

_PARTS = {"prompt": "prompt.txt", "diff": "change.patch", "output": "agent.log"}


def configure(parser: ArgumentParser) -> None:
    options.add_run_id(parser)
    parser.add_argument("--attempt", type=int, metavar="N", help="show only this attempt")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--prompt", action="store_const", const="prompt", dest="part", help="print the exact prompt")
    part.add_argument("--diff", action="store_const", const="diff", dest="part", help="print the change as a patch")
    part.add_argument("--output", action="store_const", const="output", dest="part", help="print the agent's output")
    part.add_argument("--log", action="store_const", const="log", dest="part", help="print the check's whole output")
    options.add_json(parser)


def execute(args: Namespace) -> int:
    plan = _plan_for(args.run) if args.attempt is None else None
    if plan and (args.part is None or (args.part == "diff" and plan.outcome and not plan.waiting)):
        _show_plan(plan, args)
        return 0
    log = RunLog(find_run(args.run))
    record = log.record
    if args.attempt is not None and not log.folder_of(args.attempt).is_dir():
        raise UsageError(f"run {record.id} has no attempt {args.attempt}")
    folder = log.folder_of(args.attempt or max(len(log.attempts), 1))
    if args.part == "log":
        steps = sorted(folder.glob("check/step-*.log"), key=lambda path: (len(path.name), path.name))
        if not steps:
            raise UsageError(f"the check was not run for {folder.name}")
        for path in steps:
            _print_file(path, args.part)
    elif args.part:
        _print_file(folder / _PARTS[args.part], args.part)
    elif args.json:
        unfinished = {"schema": SCHEMA, "id": record.id, "goal": record.goal, "verdict": None, "reason": record.error}
        rest = {"findings": [], "not_checked": [], "attempts": log.attempts}
        options.print_json(result_of(log) if record.outcome else unfinished | rest)
    else:
        terminal = Terminal()
        show_history(terminal, log, index.state_of(record), args.attempt)
        if record.outcome and args.attempt is None:
            show_result(terminal, result := result_of(log), details=False)
            options.point_to_explain(result.findings)
    return 0


def _plan_for(part: str | None) -> PlanRecord | None:
    """The plan with this id, or by default the repository's last record, if that is a plan."""
    if part is not None:
        return find_plan(part)
    last = runs_and_plans(Repo.find().root)[-1:]
    return last[0] if last and isinstance(last[0], PlanRecord) else None


def _show_plan(plan: PlanRecord, args: Namespace) -> None:
    view = plan_view(plan)
    if args.part:
        logs = [step.log for step in view.steps if step.log and step.state in DELIVERED]
        for log in sorted(logs, key=lambda log: log.record.started):
            _print_file(log.patch_of(log.record.applied or len(log.attempts)), "diff")
    elif args.json:
        unfinished = {"schema": SCHEMA, "id": plan.id, "file": plan.file, "verdict": None, "reason": plan.error}
        rest = {"state": view.state, "tasks": plan.tasks, "whole": plan.whole, "next_steps": view.next_steps}
        options.print_json(result_of_plan(plan) if plan.outcome else unfinished | rest)
    else:
        show_plan(Terminal(), view, details=True)


def _print_file(path: Path, part: str) -> None:
    if not path.exists():
        raise UsageError(f"{path.parent.name} has no {part} yet")
    if sys.stdout.isatty():
        print(printable(path.read_text(errors="replace")), end="")
    else:
        sys.stdout.buffer.write(path.read_bytes())
