from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.api.run import resume
from truegreen.cli import options
from truegreen.cli.ask import conclude
from truegreen.reports.progress import progress


def configure(parser: ArgumentParser) -> None:
    options.add_run_id(parser)
    budgets = ("--attempts", "--max-cost", "--max-time", "--task-time", "--task-cost", "--holdout-limit")
    options.add(parser, "budgets", *budgets)
    options.add(parser, "judging the last attempt again", "--known-failure", "--refactor")
    options.add(parser, "the result", "--json")


def execute(args: Namespace) -> int:
    with progress() as listener:
        result = resume(args.run, on_event=listener, **options.keywords(args, "run"))
    return conclude(result, args)
