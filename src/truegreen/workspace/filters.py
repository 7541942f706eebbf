"""The git settings under which copies are checked out and read.

The user's filters run outside the sandbox, so they start in the checkout, where a script that they name is not the
agent's. A filter must therefore read standard input, and not the file named by `%f`.
"""

from __future__ import annotations

import re
import shlex
from typing import NamedTuple

from truegreen.workspace.git import Repo, as_names, git

# Git LFS runs no project code and reads the file that it is given, so it must start in the copy.
_LFS = re.compile(r"\s*(\S*/)?git[- ]lfs\s")
_NAMES = r"^(filter\..*\.(clean|smudge|process)|core\.(filemode|autocrlf))$"
_FALSE = ("false", "no", "off", "0")


class Conversions(NamedTuple):
    """The user's settings that make git's version of a file differ from the one on disk."""

    filters: list[str]  # settings that start each filter, other than Git LFS, in the user's checkout
    ignores_modes: bool
    autocrlf: bool


def read_conversions(repo: Repo) -> Conversions:
    found = git("config", "-z", "--get-regexp", _NAMES, cwd=repo.root, ok=1)
    values = dict(entry.partition("\n")[::2] for entry in as_names(found))
    modes, autocrlf = values.pop("core.filemode", "true"), values.pop("core.autocrlf", "false")
    filters = [
        _anchored(repo, name, command) for name, command in values.items() if command and not _LFS.match(command)
    ]
    return Conversions(filters, modes.lower() in _FALSE, autocrlf.lower() not in _FALSE)


def _anchored(repo: Repo, name: str, command: str) -> str:
    """The setting that starts a filter in the user's checkout.

    Git starts one in the folder that it works on, outside the sandbox. In a copy, a filter such as `./strip.sh` or
    `python -m strip` would be whatever the agent left there.
    """
    root = shlex.quote(str(repo.root))
    place = root if name.endswith(".process") else root.replace("%", "%%")
    return f"{name}=cd {place} || exit; export GIT_WORK_TREE={place}; {command}"
