from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.core.text import count
from truegreen.records import index
from truegreen.reports.terminal import Terminal
from truegreen.workspace.git import Repo


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--runs", action="store_true", help="also delete records, unapplied changes, acceptances and what `undo` needs"
    )
    parser.add_argument("--all", action="store_true", help="do this for every repository")


def execute(args: Namespace) -> int:
    cleaned = index.clean(None if args.all else Repo.find().root, runs=args.runs)
    terminal = Terminal()
    records = (
        f"{count(cleaned.runs, 'run')}, and the kept verifications."
        if args.runs
        else "and kept the records; --runs deletes those."
    )
    terminal.line(f"Removed the copies of {count(cleaned.projects, 'project')}, {records}")
    for root in cleaned.busy:
        terminal.line(f"Left {root}: it is in use, or its copy holds work that could not be saved.")
    return 0
