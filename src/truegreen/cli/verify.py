from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.api.verify import verify
from truegreen.cli import options
from truegreen.cli.scan import add_format, conclude
from truegreen.core.errors import UsageError
from truegreen.judge.judgement import Judgement
from truegreen.reports.progress import progress


def configure(parser: ArgumentParser) -> None:
    options.add_revisions(parser)
    parser.add_argument("--goal", default="", metavar="TEXT", help="what the change was meant to do")
    options.add_goal_file(parser)
    options.add_oracle(parser)
    options.add_task_kind(parser)
    options.add_running(parser)
    options.add_challenge(parser, "none")
    options.add_held_out(parser)
    parser.add_argument("--no-cache", action="store_false", dest="cache", help="run the base again")
    add_format(parser)


def execute(args: Namespace) -> int:
    def judge() -> Judgement:
        if args.goal and args.goal_file is not None:
            raise UsageError("give either --goal or --goal-file, not both")
        goal = args.goal if args.goal_file is None else options.read_goal(args.goal_file)
        given = options.keywords(args, "goal", "goal_file", "fail_on", "format")
        with progress() as listener:
            return verify(goal=goal, on_event=listener, **given)

    return conclude(judge, args, can_accept=True)
