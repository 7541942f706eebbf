from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.api.reply import reply
from truegreen.cli import options
from truegreen.cli.ask import conclude
from truegreen.reports.progress import progress


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="your answer; it becomes part of the goal")
    parser.add_argument("--run", metavar="RUN", help=options.RUN_ID)
    parser.add_argument(
        "--allow",
        action="append",
        metavar="GLOB",
        help="test files that may change, or a challenger's test to drop; repeatable",
    )
    options.add_json(parser)


def execute(args: Namespace) -> int:
    with progress() as listener:
        result = reply(args.text, args.run, allow=args.allow, on_event=listener)
    return conclude(result, args)
