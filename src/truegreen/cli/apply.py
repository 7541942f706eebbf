from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.api.run import apply
from truegreen.cli import options
from truegreen.core.text import listed
from truegreen.reports.terminal import Terminal


def configure(parser: ArgumentParser) -> None:
    options.add_run_id(parser)
    parser.add_argument("--attempt", type=int, metavar="N", help="the attempt to apply (default: the last)")


def execute(args: Namespace) -> int:
    terminal = Terminal()
    files = apply(args.run, attempt=args.attempt, on_event=lambda event: terminal.line(event.text))
    terminal.line(f"Applied, uncommitted: {listed(files)}" if files else "That attempt changed nothing.")
    return 0
