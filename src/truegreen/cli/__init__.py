"""The command line: a thin layer on the library, and the one place where errors become exit codes."""

import atexit
import gc
import os
import sys


def main(argv: list[str] | None = None) -> int:
    if argv is not None:
        return _run(argv)
    # The process is ours. Imports and syntax trees make many objects and little garbage.
    gc.set_threshold(100_000)
    codes: list[int] = []
    atexit.register(_exit_quickly, codes)  # the first to be registered is the last to run
    codes.append(_run(sys.argv[1:]))
    return codes[0]


def _exit_quickly(codes: list[int]) -> None:
    """Spare Python its search for garbage at exit. The commands that run most often also skip freeing each object."""
    gc.freeze()
    if codes and sys.argv[1:2] in (["hook"], ["scan"]):
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except (AttributeError, OSError):  # a closed stream, which the usual exit deals with
            return
        os._exit(codes[0])


def _run(args: list[str]) -> int:
    match args:  # a hook runs on every write, and cannot wait for argparse
        case ["hook", agent] | ["hook", agent, "--run", _] if not agent.startswith("-"):
            from truegreen.cli.hook import serve

            return serve(agent, *args[3:])
    from truegreen.cli.boundary import run_command

    return run_command(args)
