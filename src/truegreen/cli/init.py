from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace

from truegreen.core.errors import UsageError
from truegreen.reports.terminal import Terminal
from truegreen.runners.detect import detect_check
from truegreen.settings import reader
from truegreen.workspace.folder import FolderFiles
from truegreen.workspace.git import Repo

TEXT = """\
# Settings for truegreen. Flags win over them, and a change is always judged with the settings of its base.

# Shell commands that must all pass. They run in this folder, in a private copy of the project.
{check}
# check_timeout = 900          # seconds for each command
# setup = "make build"         # runs first in each copy

# Tests, their data, runner configuration and the check's scripts are found without help.
# protect = ["scripts/*.sh"]   # more files that count as part of the check
# allow = ["tests/test_x.py"]  # expectations that a change may alter
# known_failure = ["test_old"] # tests that already fail, and are no part of any task

# agent = "claude"             # default: the first one on PATH
# model = "sonnet"
# agent_cmd = "my-agent"       # or any command that reads a prompt on standard input

# A second agent tries to break each green change with a test, and what it proves goes back to the first.
# challenger = "codex"         # default: the agent itself, if it is a named one.
# challenge_rounds = 2         # or: challenge = false
# challenge_at_stop = true     # also when an interactive agent stops; this needs `challenger`

# attempts = 5
# timeout = 1800               # seconds for one call of the agent
# max_time = 28800             # seconds for a whole run
# max_cost = 25                # dollars, where the agent reports them

# A server or database is started from the copy for each run of the check, with a free port and an empty folder.
# [[service]]
# name = "redis"
# command = 'redis-server --bind 127.0.0.1 --port $REDIS_PORT --dir "$REDIS_DIR"'
# ready = "redis-cli -p $REDIS_PORT ping"
# env = {{ REDIS_URL = "redis://127.0.0.1:$REDIS_PORT" }}

# A rule is told to the agent, gated at each write and checked in the verdict. `truegreen rules` lists them.
# [[rule]]
# name = "no-mocks"
# paths = ["src/**"]
# text = "Production code imports no mock library. Pass the dependency in."
# forbid_imports = ["unittest.mock", "mock"]   # or: forbid = ["ast-grep pattern"], or: run = "command"
"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="append", metavar="CMD", help="the check to write (default: detected); repeatable"
    )


def execute(args: Namespace) -> int:
    repo = Repo.find()
    here = repo.root / repo.folder
    if reader.load(FolderFiles(repo.root), repo.folder)[1] == repo.folder:
        raise UsageError(f"{here} already has settings, in truegreen.toml or pyproject.toml; edit those")
    checks = args.check or detect_check(here)
    line = f"check = {json.dumps(checks, ensure_ascii=False)}" if checks else '# check = ["make test"]'
    (here / reader.FILE).write_text(TEXT.format(check=line), encoding="utf-8")
    found = f"with {line}" if checks else "but found no check: set one there"
    Terminal().line(f"Wrote {reader.FILE} {found}. Commit it, then try `truegreen doctor`.")
    return 0
