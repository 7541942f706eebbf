"""Parses the arguments, runs one command, and turns whatever goes wrong into one line and an exit code."""

from __future__ import annotations

import contextlib
import io
import itertools
import os
import signal
import sys
from typing import NoReturn

from truegreen import __version__
from truegreen.cli.commands import COMMANDS
from truegreen.cli.parser import module_of, overview, parser_for
from truegreen.core.errors import UsageError, explain
from truegreen.core.text import printable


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
    if len(argv) > 1 and argv[0] == "help" and argv[1] in COMMANDS:
        argv = [*argv[1:], "--help"]
    if not argv or argv[0] not in COMMANDS:
        return _overview(argv)
    code: int = module_of(argv[0]).execute(parser_for(argv[0]).parse_args(argv[1:]))
    return code


def _overview(argv: list[str]) -> int:
    if argv[:1] == ["--version"]:
        print(f"truegreen {__version__}")
        return 0
    if argv and argv[0] not in ("-h", "--help", "help"):
        from truegreen.settings.validation import suggestion

        raise UsageError(f"unknown command {argv[0]!r}{suggestion(argv[0], list(COMMANDS))}")
    print(overview())
    return 0 if argv else 2


def _print_error(message: str, argv: list[str]) -> None:
    with contextlib.suppress(OSError):  # a log on a full disk, or a terminal that is gone; exit 1 would mean red
        print(f"truegreen: {' '.join(printable(message).split())}", file=sys.stderr)
    if {"--json", "--format=json"} & set(argv) or ("--format", "json") in itertools.pairwise(argv):
        import json

        from truegreen.core.verdict import SCHEMA

        print(json.dumps({"schema": SCHEMA, "verdict": "error", "reason": message, "findings": [], "not_checked": []}))
