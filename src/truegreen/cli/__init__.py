"""The command line: a thin layer on the library, and the one place where errors become exit codes."""

import gc
import sys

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
    "runs": "list recorded runs",
    "show": "show a run, or one of its prompts or diffs",
    "report": "write a run or a verification as one HTML page",
    "resume": "carry on with an interrupted run",
    "apply": "put a run's change into the working tree",
    "clean": "remove private copies and, if asked, records",
}


def main(argv: list[str] | None = None) -> int:
    if argv is None:  # the process is ours. Imports and syntax trees make many objects and little garbage.
        gc.set_threshold(100_000)
    args = sys.argv[1:] if argv is None else argv
    match args:  # a hook runs on every write, and cannot wait for argparse
        case ["hook", agent] | ["hook", agent, "--run", _] if not agent.startswith("-"):
            from truegreen.cli.hook import serve

            return serve(agent, *args[3:])
    from truegreen.cli.boundary import guarded

    return guarded(args)
