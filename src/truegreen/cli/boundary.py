"""Parses the arguments, runs one command, and turns whatever goes wrong into one line and an exit code."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import io
import itertools
import os
import signal
import sys
from typing import NoReturn

from truegreen import __version__
from truegreen.core.errors import UsageError, explain
from truegreen.core.text import printable

COMMANDS = {
    "run": "drive an agent until the check is green and the green is earned",
    "verify": "judge a change by running its tests, old and new",
    "scan": "judge a change by reading it; runs none of its code",
    "demo": "watch a naive loop get fooled, and truegreen not; needs no key",
    "init": "write a commented truegreen.toml",
    "doctor": "check git, the check and the agent",
    "rules": "show where each rule applies, or check that none is broken",
    "hooks": "protect the tests inside the agent that you already use",
    "hook": "answer one call from an agent program; `hooks install` sets this up",
    "batch": "run many tasks, here or on a cluster, and compare agents and steers",
    "runs": "list recorded runs and plans",
    "show": "show a run or a plan, or one of its prompts or diffs",
    "report": "write a run, a plan or a verification as one HTML page",
    "reply": "answer a blocked agent, or send a change back; the run goes on",
    "accept": "accept a change that awaits review: apply it, or go on with the plan",
    "resume": "carry on with an interrupted run",
    "apply": "put a run's change into the working tree",
    "undo": "put the working tree back as it was before the last apply",
    "clean": "remove private copies and, if asked, records",
}
EXITS = "exit codes: 0 earned, 1 red, 2 error, 3 unearned, 4 review, 130 interrupted"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


class _Terminated(KeyboardInterrupt):
    """A signal to end, unwound like Ctrl-C so that the same clean-up happens."""


def run_command(argv: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _terminate)
    sys.unraisablehook = _repeat_lost_signal
    try:
        code = _dispatch(argv)
        sys.stdout.flush()
    except KeyboardInterrupt as stop:
        _print_error(_with_advice("interrupted", stop), argv)
        return 128 + int(stop.args[0]) if isinstance(stop, _Terminated) else 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except Exception as error:
        if os.environ.get("TRUEGREEN_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        _print_error(_masked(_with_advice(explain(error), error)), argv)
        return 2
    return code


def _with_advice(message: str, error: BaseException) -> str:
    return "; ".join([message, *getattr(error, "__notes__", ())])


def _masked(message: str) -> str:
    try:
        from truegreen.masking import Masker

        return Masker.at()(message)
    except (ImportError, OSError):  # a broken installation, or no file handles left; the error must still be shown
        return message


def _terminate(number: int, _: object) -> NoReturn:
    raise _Terminated(number)


def _repeat_lost_signal(lost: sys.UnraisableHookArgs) -> None:
    """Resend a stop signal that arrived during a finalizer, where Python ignores exceptions."""
    if not isinstance(lost.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(lost)
        return
    import threading

    number = lost.exc_value.args[0] if isinstance(lost.exc_value, _Terminated) else signal.SIGINT
    threading.Timer(0.01, os.kill, (os.getpid(), number)).start()  # sent from here, it would be dropped again


def _dispatch(argv: list[str]) -> int:
    if not argv or argv[0] not in COMMANDS:
        return _overview(argv)
    command = importlib.import_module(f"truegreen.cli.{argv[0]}")  # only the one that is asked for
    parser = _Parser(prog=f"truegreen {argv[0]}", description=COMMANDS[argv[0]], epilog=EXITS, allow_abbrev=False)
    command.configure(parser)
    code: int = command.execute(parser.parse_args(argv[1:]))
    return code


def _overview(argv: list[str]) -> int:
    if argv[:1] == ["--version"]:
        print(f"truegreen {__version__}")
        return 0
    if argv and argv[0] not in ("-h", "--help", "help"):
        from truegreen.settings.validation import suggestion

        raise UsageError(f"unknown command {argv[0]!r}{suggestion(argv[0], list(COMMANDS))}")
    print("usage: truegreen COMMAND [--help]\n")
    print("Drives a coding agent until a check is green, and shows that the green was earned.\n")
    print(*(f"  {name:8} {purpose}" for name, purpose in COMMANDS.items()), sep="\n")
    print(f"\n{EXITS}")
    return 0 if argv else 2


def _print_error(message: str, argv: list[str]) -> None:
    with contextlib.suppress(OSError):  # a log on a full disk, or a terminal that is gone; exit 1 would mean red
        print(f"truegreen: {' '.join(printable(message).split())}", file=sys.stderr)
    if {"--json", "--format=json"} & set(argv) or ("--format", "json") in itertools.pairwise(argv):
        import json

        from truegreen.core.verdict import SCHEMA

        print(json.dumps({"schema": SCHEMA, "verdict": "error", "reason": message, "findings": [], "not_checked": []}))
