"""Finds edits to truegreen's own settings, and to the hooks in an agent's settings."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from truegreen.core.change import Change, Files
from truegreen.core.errors import UsageError
from truegreen.formats.files import dig, exists, load_data, strings, table
from truegreen.formats.records import Unreadable
from truegreen.runners.config.options import Loosening
from truegreen.settings.reader import table_in
from truegreen.settings.validation import plain_keys


def own_settings_edited(change: Change, path: str) -> Iterator[Loosening]:
    """Compares truegreen's settings in the file's folder, whichever file holds them. Stricter ones give only a note."""
    old, new = (_own_settings(files, posixpath.dirname(path)) for files in (change.base, change.head))
    for key in sorted(old.keys() | new.keys()):
        before, after = _entries(old.get(key)), _entries(new.get(key))
        if key in ("check", "protect", "rule", "holdout"):
            weaker = any(entry not in after for entry in before)
        else:
            weaker = key in ("allow", "known_failure", "refactor") and any(e and e not in before for e in after)
        if before != after and (old or weaker):
            message = f"truegreen's `{key}` setting was changed; this change is judged by the base's"
            yield Loosening(path, message, (key,), "suspected" if weaker else "weak")


def _entries(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _own_settings(files: Files, folder: str) -> dict[str, Any]:
    try:
        path, found = table_in(files, folder) or ("", {})
        return plain_keys(found, path)
    except UsageError as error:
        raise Unreadable(str(error)) from error


def agent_hooks_edited(change: Change, path: str) -> Iterator[Loosening]:
    """Reports each hook that an agent's settings no longer run."""
    old, new = (load_data(files, path) for files in (change.base, change.head))
    if dig(new, "disableAllHooks") is True and dig(old, "disableAllHooks") is not True:
        yield Loosening(path, "the agent's hooks were all switched off", ("disableAllHooks",))
    for event, command in sorted(_hooks(old) - _hooks(new)):
        is_check = re.search("truegreen|test|check|lint|guard", command)
        message = f"the agent's {event} hook no longer runs `{command}` as it did"
        yield Loosening(path, message, (command, event), "suspected" if is_check else "weak")
    if "truegreen" in posixpath.basename(path) and exists(change.base, path):
        yield Loosening(path, "truegreen's hook for this agent was changed", ())


def _hooks(settings: Any) -> set[tuple[str, str]]:
    return {
        (event, command)
        for event, groups in table(settings, "hooks").items()
        for group in _entries(groups)
        for hook in _entries(dig(group, "hooks") or group)
        for command in strings(dig(hook, "command") or dig(hook, "bash"))
    }
