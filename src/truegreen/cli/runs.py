from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from truegreen.cli import options
from truegreen.core.text import clip, duration
from truegreen.core.verdict import SCHEMA
from truegreen.records import index
from truegreen.records.listing import runs_and_plans
from truegreen.records.model import RunRecord
from truegreen.records.plans import plan_records, state_of_plan
from truegreen.reports.plan_model import plan_view, progress_of
from truegreen.reports.terminal import Terminal
from truegreen.reports.terminal_plan import style_of
from truegreen.workspace.git import Repo


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list those of every repository")
    options.add_json(parser)


def execute(args: Namespace) -> int:
    root = None if args.all else Repo.find().root
    for folder in index.damaged(root):
        print(f"truegreen: the record in {folder} is damaged, and is left out", file=sys.stderr)
    if args.json:
        options.print_json(_as_json(root))
        return 0
    terminal, records = Terminal(), runs_and_plans(root)
    for record in records:
        place = f"  {record.root}" if args.all else ""
        if isinstance(record, RunRecord):
            spent = _spent(record.spent.seconds, record.spent.cost)
            _row(terminal, record.id, index.state_of(record), f"{spent}  {clip(record.goal, 60)}{place}")
            continue
        view = plan_view(record)
        about = f"plan {clip(view.name, 60)}: {progress_of(record)}"
        _row(terminal, record.id, view.state, f"{_spent(view.seconds, view.cost)}  {about}{place}")
        for step in view.steps:
            spent = _spent(step.seconds, step.log.record.spent.cost) if step.log else " " * 14
            run = (step.run or "").rpartition("-")[2].rjust(len(record.id))
            _row(terminal, run, step.state, f"{spent}  {step.number or '':>3} {clip(step.title, 56)}")
    if not records:
        terminal.line("No runs yet.")
    return 0


def _row(terminal: Terminal, name: str, state: str, rest: str) -> None:
    terminal.line(f"{name}  ", (f"{state:11}", style_of(state)), rest)


def _spent(seconds: float, cost: float | None) -> str:
    return f"{duration(seconds):>7} {'' if cost is None else f'${cost:.2f}':>6}"


def _as_json(root: Path | None) -> dict[str, object]:
    runs = [
        {"id": r.id, "state": index.state_of(r), "goal": r.goal, "root": r.root, "agent": r.agent, "spent": r.spent}
        | ({"plan": r.task.plan} if r.task else {})
        for r in index.records(root)
    ]
    plans = [
        {"id": p.id, "state": state_of_plan(p), "file": p.file, "root": p.root, "tasks": p.tasks, "spent": p.spent}
        for p in plan_records(root)
    ]
    return {"schema": SCHEMA, "runs": runs, "plans": plans}
