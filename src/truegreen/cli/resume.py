from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.api.run import resume
from truegreen.cli import options, plan
from truegreen.cli.ask import conclude
from truegreen.reports.progress import progress


def configure(parser: ArgumentParser) -> None:
    options.add_run_id(parser)
    options.add_budgets(parser)
    plan.add_task_budgets(parser)
    options.add_task_kind(parser)
    options.add_json(parser)


def execute(args: Namespace) -> int:
    with progress() as listener:
        result = resume(args.run, on_event=listener, **options.keywords(args, "run"))
    return conclude(result, args)
