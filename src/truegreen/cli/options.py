"""Adds flags to a parser, and reads their values."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Sequence
from typing import Any

from truegreen.cli.flags import FLAGS
from truegreen.core.errors import UsageError
from truegreen.core.text import TYPED_LIMIT, printable, read_typed, typed
from truegreen.core.verdict import Finding, Verdict

EVERYDAY = "everyday options"
RUN_ID = "a run's id, or its start or end (default: the last run here)"


def add(parser: ArgumentParser, title: str, *flags: str) -> _ActionsContainer:
    """Add these flags as a group with a title in the help, and return the group."""
    group = parser.add_argument_group(title)
    add_to(group, *flags)
    return group


def add_to(group: _ActionsContainer, *flags: str) -> None:
    for flag in flags:
        group.add_argument(flag, **FLAGS[flag])


def add_agent(group: _ActionsContainer) -> None:
    from truegreen.agents import NAMES

    either = group.add_mutually_exclusive_group()
    either.add_argument("--agent", metavar="AGENT", help=f"one of {', '.join(NAMES)} (default: the first on PATH)")
    either.add_argument(
        "--agent-cmd", metavar="CMD", help="any shell command as the agent; it gets the prompt on standard input"
    )


def add_run_id(parser: ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", metavar="RUN", help=RUN_ID)


def add_json(parser: ArgumentParser) -> None:
    add_to(parser, "--json")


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


def point_to_explain(findings: Sequence[Finding]) -> None:
    """Print the last line of a verdict: how to look up its most severe finding."""
    if findings:
        print(f"\nWhat a finding means: truegreen explain {printable(findings[0].kind)}")


def print_json(record: object) -> None:
    from truegreen.core.serialization import pack

    print(pack(record).decode())
