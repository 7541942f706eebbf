from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.api.reply import accept
from truegreen.cli import options
from truegreen.cli.ask import conclude
from truegreen.reports.progress import progress


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "run", nargs="?", metavar="RUN", help="an id, or its start or end (default: the last run or verification here)"
    )
    options.add_json(parser)


def execute(args: Namespace) -> int:
    with progress() as listener:
        result = accept(args.run, on_event=listener)
    return conclude(result, args)
