from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.api.run import run
from truegreen.cli import options, plan
from truegreen.cli.ask import conclude
from truegreen.core.errors import UsageError
from truegreen.reports.progress import progress


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("goal", nargs="?", metavar="GOAL", help="what the code must do, in your words")
    everyday = options.add(parser, options.EVERYDAY, "--goal-file", "--plan", "--check", "--branch")
    options.add_agent(everyday)
    options.add_to(everyday, "--model", "--allow", "--known-failure", "--refactor")
    options.add(parser, "budgets", "--attempts", "--max-cost", "--max-time", "--timeout")
    options.add(parser, "plans", "--dry-run", "--keep-going", "--task-time", "--task-cost")
    options.add(parser, "the result", "--no-apply", "--notify", "--json")
    options.add(parser, "the check", "--setup", "--check-timeout", "--protect", "--junit", "--copy-limit")
    options.add(parser, "the agent", "--agent-arg", "--fallback", "--template", "--steer")
    challenge = ("--challenger", "--challenger-model", "--challenge-rounds", "--no-challenge")
    options.add(parser, "second agents", *challenge, "--examiner", "--reviewer")
    options.add(parser, "held-out tests", "--holdout", "--holdout-limit", "--withhold", "--seed")
    options.add(parser, "the sandbox", "--sandbox", "--allow-write", "--sealed", "--allow-host")


def execute(args: Namespace) -> int:
    if args.plan is not None:
        if args.goal is not None or args.goal_file is not None:
            raise UsageError("give either a goal or --plan, not both")
        return plan.list_tasks(args) if args.dry_run else conclude(plan.work(args), args)
    plan.refuse_options(args)
    if (args.goal is None) == (args.goal_file is None):
        raise UsageError('give one goal, as in: truegreen run "charge() must take 10% off large orders"')
    goal = options.read_goal(args.goal_file) if args.goal is None else args.goal
    with progress() as listener:
        result = run(goal, on_event=listener, **options.keywords(args, "goal", "goal_file", *plan.OPTIONS))
    return conclude(result, args)
