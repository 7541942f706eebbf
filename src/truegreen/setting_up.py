"""Settles what to check, where, and with which settings."""

from __future__ import annotations

import os
from collections.abc import Sequence

from truegreen import settings as stored
from truegreen.change import Files
from truegreen.errors import UsageError
from truegreen.settings import Settings
from truegreen.workspace.git import Repo

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def settle(repo: Repo, base: Files, **given: object) -> tuple[Settings, str]:
    """The settings, from the base and the arguments, and the folder where the check runs.

    A check given as an argument runs where the user is, one from a settings file beside that file, and a detected one
    in the nearest folder that looks like a project.
    """
    from_file, home = stored.load(base, repo.folder)
    settings = stored.overridden(from_file, repo.folder, **given)
    return settings, home if home is not None and from_file.check and given.get("check") is None else repo.folder


def path_list(paths: Paths | None) -> list[str] | None:
    if paths is None:
        return None
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def with_check(repo: Repo, settings: Settings, folder: str) -> tuple[Settings, str]:
    from truegreen.runners.detect import detect_check

    if settings.check:
        return settings, folder
    for place in stored.folders_up(folder):
        if found := detect_check(repo.root / place):
            return stored.overridden(settings, "", check=found), place
    raise UsageError("no check was given and none was found; pass --check CMD, or run `truegreen init`")
