from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.api.verify import verify
from truegreen.cli import options
from truegreen.cli.scan import conclude
from truegreen.core.errors import UsageError
from truegreen.judge.judgement import Judgement
from truegreen.reports.progress import progress


def configure(parser: ArgumentParser) -> None:
    everyday = ("--base", "--head", "--goal", "--goal-file", "--check", "--allow", "--known-failure", "--refactor")
    options.add(parser, options.EVERYDAY, *everyday)
    options.add(parser, "the result", "--json", "--format", "--fail-on")
    options.add(parser, "the check", "--setup", "--check-timeout", "--protect", "--junit", "--copy-limit", "--no-cache")
    challenge = ("--challenger", "--challenger-model", "--no-challenge")
    options.add(parser, "second agents", *challenge, "--examiner", "--reviewer")
    options.add(parser, "held-out tests", "--holdout")
    options.add(parser, "the sandbox", "--sandbox", "--allow-write")


def execute(args: Namespace) -> int:
    def judge() -> Judgement:
        if args.goal and args.goal_file is not None:
            raise UsageError("give either --goal or --goal-file, not both")
        goal = args.goal if args.goal_file is None else options.read_goal(args.goal_file)
        given = options.keywords(args, "goal", "goal_file", "fail_on", "format")
        with progress() as listener:
            return verify(goal=goal, on_event=listener, **given)

    return conclude(judge, args, can_accept=True)
