"""Options that several commands share."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from truegreen.core.errors import UsageError
from truegreen.core.text import TYPED_LIMIT, read_typed, typed
from truegreen.core.verdict import Verdict


def add_oracle(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="append", metavar="CMD", help="a shell command; repeatable (default: detected)"
    )
    parser.add_argument("--protect", action="append", metavar="GLOB", help="count these files as part of the check")
    parser.add_argument("--allow", action="append", metavar="GLOB", help="permit changes to these expectations")


def add_task_kind(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--known-failure",
        action="append",
        metavar="GLOB",
        help="tests that fail on the base and are not the task: an id, a name or a file; repeatable",
    )
    parser.add_argument(
        "--refactor", action="store_true", default=None, help="behaviour must stay the same; no new test is owed"
    )


def add_running(parser: ArgumentParser) -> None:
    parser.add_argument("--check-timeout", type=float, metavar="SECONDS", help="for each command of the check (900)")
    parser.add_argument("--setup", metavar="CMD", help="run this in each copy first, such as a build")
    parser.add_argument("--copy-limit", type=int, metavar="MIB", help="of ignored files for each copy (4096)")
    parser.add_argument("--junit", action="append", metavar="GLOB", help="JUnit XML reports that the check writes")
    parser.add_argument(
        "--sandbox", type=str.lower, choices=("auto", "require", "off"), help="confine commands where possible (auto)"
    )
    parser.add_argument("--allow-write", action="append", metavar="PATH", help="one more place that they may write to")


def add_held_out(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--holdout",
        action="append",
        metavar="PATH",
        help="tests that the agent never sees: a folder to lay over the tree, or a path in it; repeatable",
    )
    either = "an agent's name or a shell command"
    parser.add_argument("--examiner", metavar="AGENT", help=f"writes hidden tests from the goal; {either}")
    parser.add_argument("--reviewer", metavar="AGENT", help=f"reads an earned change for a wrong rule; {either}")


def add_challenge(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--challenger",
        metavar="AGENT",
        help=f"tries to break a green change with a test; an agent's name or a shell command (default: {default})",
    )
    parser.add_argument("--challenger-model", metavar="MODEL", help="passed to the challenger")
    parser.add_argument(
        "--no-challenge", action="store_false", dest="challenge", default=None, help="call no challenger"
    )


def add_revisions(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="default: HEAD, or with a clean tree the default branch")
    parser.add_argument("--head", metavar="REF", help="default: the working tree, untracked files included")
    parser.add_argument(
        "--fail-on",
        type=str.lower,
        choices=("review", "unearned"),
        default="review",
        help="with 'unearned', a review exits 0",
    )


def add_budgets(parser: ArgumentParser) -> None:
    parser.add_argument("--attempts", type=int, metavar="N", help="at most this many (5)")
    parser.add_argument("--max-time", type=float, metavar="SECONDS", help="for the whole run (28800)")
    parser.add_argument("--max-cost", type=float, metavar="DOLLARS", help="where the agent reports its cost (25)")
    parser.add_argument("--holdout-limit", type=int, metavar="N", help="consult held-out tests at most this often (3)")


def add_goal_file(parser: ArgumentParser) -> None:
    parser.add_argument("--goal-file", metavar="FILE", help="read the goal from a file, or from standard input with -")


def add_run_id(parser: ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", metavar="RUN", help="an id, or its start or end (default: the last run here)")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def keywords(args: Namespace, *excluded: str) -> dict[str, Any]:
    """The options as the library's keyword arguments, which have the same names."""
    return {name: value for name, value in vars(args).items() if name not in ("json", *excluded)}


def exit_code(verdict: Verdict, args: Namespace) -> int:
    return 0 if verdict is Verdict.REVIEW and args.fail_on == "unearned" else verdict.exit_code


def read_goal(path: str) -> str:
    if path != "-":
        goal = read_typed(path, "the goal file")
    else:
        goal = typed(sys.stdin.buffer.read(TYPED_LIMIT + 1) if sys.stdin else b"", "the goal on standard input")
    if not goal.strip():
        raise UsageError(f"the goal is empty: {'standard input' if path == '-' else path} holds no text")
    return goal.strip()


def print_json(record: object) -> None:
    from truegreen.core.serialization import pack

    print(pack(record).decode())
