from __future__ import annotations

from argparse import ArgumentParser, Namespace

from truegreen.agents import NAMES
from truegreen.api.run import run
from truegreen.cli import options, plan
from truegreen.cli.ask import conclude
from truegreen.core.errors import UsageError
from truegreen.reports.progress import progress


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("goal", nargs="?", metavar="GOAL", help="what the code must do, in your words")
    options.add_goal_file(parser)
    options.add_oracle(parser)
    options.add_task_kind(parser)
    options.add_running(parser)
    agent = parser.add_mutually_exclusive_group()
    agent.add_argument("--agent", metavar="NAME", help=f"{', '.join(NAMES)} (default: the first on PATH)")
    agent.add_argument("--agent-cmd", metavar="CMD", help="a shell command; it gets the prompt on standard input")
    parser.add_argument("--model", help="passed to the agent")
    parser.add_argument(
        "--agent-arg", action="append", dest="agent_args", metavar="ARG", help="as in --agent-arg=--verbose; repeatable"
    )
    parser.add_argument(
        "--fallback", metavar="AGENT", help="takes over during a usage limit; an agent's name or a shell command"
    )
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="for one call of the agent (1800)")
    options.add_budgets(parser)
    options.add_challenge(parser, "the --agent")
    parser.add_argument("--challenge-rounds", type=int, metavar="N", help="challenge at most this many greens (2)")
    options.add_held_out(parser)
    parser.add_argument("--withhold", type=float, metavar="FRACTION", help="hide this share of the failing tests")
    parser.add_argument("--seed", type=int, metavar="N", help="decides which tests are withheld (0)")
    parser.add_argument("--template", metavar="FILE", help="your own prompt; it must hold {goal}")
    parser.add_argument(
        "--steer", type=str.lower, choices=("goal", "naive"), help="'naive' retries with the failure alone, to compare"
    )
    parser.add_argument("--sealed", action="store_true", default=None, help="no git history, and a closed network")
    parser.add_argument(
        "--allow-host", action="append", metavar="HOST", help="one more host that a sealed run may reach"
    )
    parser.add_argument("--notify", metavar="CMD", help="gets a JSON event when the run ends or needs a person")
    parser.add_argument("--no-apply", action="store_false", dest="apply", help="leave the working tree alone")
    parser.add_argument("--branch", metavar="NAME", help="commit on this new branch, and leave the working tree alone")
    options.add_json(parser)
    plan.configure(parser)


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
