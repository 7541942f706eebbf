"""Combines the settings file with a command's arguments."""

from __future__ import annotations

import os
from collections.abc import Sequence

import msgspec

from truegreen.core.change import Files
from truegreen.settings import Settings
from truegreen.settings.reader import load, rebased
from truegreen.settings.validation import parse

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_ADDED = {"protect", "allow", "known_failure"}


def resolve_settings(here: str, base: Files, **given: object) -> tuple[Settings, str]:
    """The settings, from the base and the arguments, and the folder where the check runs.

    A check given as an argument runs where the user is, one from a settings file beside that file, and a detected one
    in the nearest folder that looks like a project.
    """
    from_file, home = load(base, here)
    settings = overridden(from_file, here, **given)
    return settings, home if home is not None and from_file.check and given.get("check") is None else here


def overridden(settings: Settings, folder: str, **given: object) -> Settings:
    """`settings` with the arguments that are not None. Those in `_ADDED` add to it; the others replace."""
    values = {name: value for name, value in given.items() if value is not None}
    if not values:
        return settings
    parsed = rebased(parse(values, Settings, "the arguments"), folder)
    changes = {name: getattr(parsed, name) for name in values}
    for name in _ADDED & changes.keys():
        present = getattr(settings, name)
        # The order of path globs matters, since a later one can negate an earlier.
        changes[name] = present + tuple(one for one in changes[name] if name != "known_failure" or one not in present)
    if {"agent", "agent_cmd"} & changes.keys():
        changes = {"agent": None, "agent_cmd": None} | changes
        same = (changes["agent"] or "").lower() == (settings.agent or "").lower()
        if not same and (settings.agent or changes["agent_cmd"]):
            changes = {"model": None, "agent_args": ()} | changes  # those in the file were meant for another agent
    return msgspec.structs.replace(settings, **changes)


def path_list(paths: Paths | None) -> list[str] | None:
    if paths is None:
        return None
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
