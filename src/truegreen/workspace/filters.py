"""Keeps the user's git filters from running code that an agent wrote."""

from __future__ import annotations

import re
import shlex

from truegreen.workspace.git import Repo, as_names, git

# It runs nothing of the project's, and it looks at the file that it is given, so it must stay beside that file.
_LFS = re.compile(r"\s*(\S*/)?git[- ]lfs\s")


def anchored_filters(repo: Repo) -> list[str]:
    """Settings that start each filter in the user's checkout.

    Git starts one in the folder that it works on, outside the sandbox. In a copy, a filter such as `./strip.sh` or
    `python -m strip` would be whatever the agent left there.
    """
    found = git("config", "-z", "--get-regexp", r"^filter\..*\.(clean|smudge|process)$", cwd=repo.root, ok=1)
    root = shlex.quote(str(repo.root))
    settings = []
    for name, command in dict(entry.partition("\n")[::2] for entry in as_names(found)).items():
        if command and not _LFS.match(command):
            place = root if name.endswith(".process") else root.replace("%", "%%")
            settings.append(f"{name}=cd {place} || exit; export GIT_WORK_TREE={place}; {command}")
    return settings
