from __future__ import annotations

import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path

from truegreen.core.errors import UsageError
from truegreen.core.text import clip
from truegreen.masking import Masker
from truegreen.records import index
from truegreen.records.listing import all_records
from truegreen.records.log import RunLog
from truegreen.records.model import RunRecord
from truegreen.records.plans import PlanRecord, find_plan, folder_of, state_of_plan
from truegreen.records.verifications import Verification
from truegreen.reports.markdown import markdown
from truegreen.reports.model import build_report
from truegreen.reports.page import page, plan_page
from truegreen.reports.plan_description import plan_description
from truegreen.reports.plan_model import name_of, plan_view
from truegreen.reports.pull_request import description
from truegreen.reports.terminal import Terminal
from truegreen.workspace.git import Repo


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="an id, or its start or end (default: the last one here)")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("html", "markdown"),
        default="html",
        help="markdown is for a pull request (default: html)",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="where to write, or - for standard output (default: - for markdown, the record's folder for html)",
    )
    parser.add_argument("--open", action="store_true", help="show the page in your browser")
    parser.add_argument("--list", action="store_true", help="list this repository's runs, plans and verifications")


def execute(args: Namespace) -> int:
    terminal = Terminal()
    if args.list:
        mask = Masker.at()
        for record in _here():
            _describe(terminal, record, mask)
        return 0
    if args.output == "-" and args.open:
        raise UsageError("--open needs a file; leave out `--output -`")
    if args.format == "markdown" and args.open:
        raise UsageError("--open shows the HTML page; leave out `--format markdown`")
    record = _here()[-1] if args.id is None else find_plan(args.id) or index.find_record(args.id)
    if args.format == "markdown":
        _write(_as_markdown(record), args.output)
        return 0
    if isinstance(record, PlanRecord):
        html, folder = plan_page(plan_view(record)), folder_of(record.id)
    else:
        html, folder = page(report := build_report(record)), report.folder
    if args.output == "-":
        sys.stdout.buffer.write(html)
        return 0
    # Not in the working tree by default, where the page would be part of the next change.
    path = Path(args.output or folder / "report.html").absolute()
    path.write_bytes(html)
    terminal.line(str(path))
    if args.open and not webbrowser.open(path.as_uri()):
        raise UsageError("no browser could be started; open that file yourself")
    return 0


def _as_markdown(record: RunRecord | PlanRecord | Verification) -> str:
    if isinstance(record, RunRecord):
        return description(RunLog(record))
    return plan_description(plan_view(record)) if isinstance(record, PlanRecord) else markdown(record.judgement)


def _write(text: str, output: str | None) -> None:
    if output is None or output == "-":
        sys.stdout.buffer.write(text.encode())
    else:
        Path(output).write_bytes(text.encode())


def _here() -> list[RunRecord | PlanRecord | Verification]:
    if found := all_records(Repo.find().root):
        return found
    raise UsageError("this repository has no runs or verifications yet; try `truegreen verify`")


def _describe(terminal: Terminal, record: RunRecord | PlanRecord | Verification, mask: Masker) -> None:
    if isinstance(record, RunRecord):
        kind, state, about = "run", index.state_of(record), record.goal
    elif isinstance(record, PlanRecord):
        kind, state, about = "plan", state_of_plan(record), name_of(record)
    else:
        kind, state, about = "verify", record.judgement.verdict, record.goal
    terminal.line(f"{record.id}  {kind:6}  ", (f"{state:11}", state), f"  {clip(mask(about), 60)}".rstrip())
