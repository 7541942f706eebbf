from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.api.run import undo
from truegreen.core.text import listed
from truegreen.reports.terminal import Terminal


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", metavar="RUN", help="a run's or a plan's id (default: the last applied)")


def execute(args: Namespace) -> int:
    Terminal().line(f"Put back as before the change: {listed(undo(args.run))}")
    return 0
