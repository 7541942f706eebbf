"""What the user lets the agent change: files for a time (`hooks allow`), or edits for one request (by approving)."""

from __future__ import annotations

import json
import os
import time

from truegreen.hooks.session import state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from truegreen.judge.observations import Observation

_ASKED, _APPROVED, _REFUSED = "asked.json", "approved.json", "refused.json"


def granted(root: str) -> dict[str, float]:
    """The globs that are allowed now, and when each expires."""
    return {glob: until for glob, until in _load(_file(root)).get(root, {}).items() if until > time.time()}


def grant(root: str, globs: list[str], seconds: float) -> None:
    _save(_file(root), {root: granted(root) | dict.fromkeys(globs, time.time() + seconds)})


def revoke(root: str) -> None:
    _save(_file(root), {})


def edit_key(one: Observation) -> str:
    """Identifies an edit, at the gate and at the stop, wherever its lines move."""
    return json.dumps([one.kind, one.path, one.description])


def asked(folder: str, tool_id: str, edits: Iterable[Observation]) -> None:
    file = os.path.join(folder, _ASKED)
    _save(file, {**_load(file), tool_id: dict.fromkeys(map(edit_key, edits), time.time())})


def refused(folder: str, causes: Iterable[tuple[str, Observation]]) -> None:
    """Record refused edits, each with its words for the user, who may say yes to them in the next prompt."""
    file = os.path.join(folder, _REFUSED)
    waiting = _load(file)
    for cause, one in causes:
        waiting.setdefault(cause, {})[edit_key(one)] = time.time()
    _save(file, waiting)


def waiting(folder: str) -> list[str]:
    """The refusals that a yes would approve, in words."""
    return list(_load(os.path.join(folder, _REFUSED)))


def confirm(folder: str) -> bool:
    """Approve the edits that were refused since the last prompt. False if there are none."""
    if edits := {key: at for keys in _load(os.path.join(folder, _REFUSED)).values() for key, at in keys.items()}:
        file = os.path.join(folder, _APPROVED)
        _save(file, {**_load(file), f"yes at {time.time()}": edits})
    return bool(edits)


def withdraw(folder: str) -> None:
    """Forget the refusals, so that a later yes does not approve them."""
    _remove(folder, _REFUSED)


def written(folder: str, tool_id: str) -> None:
    """Record that a tool call has run. If the user was asked about it, they approved it."""
    if edits := _load(os.path.join(folder, _ASKED)).get(tool_id):
        file = os.path.join(folder, _APPROVED)
        _save(file, {**_load(file), tool_id: edits})


def approved(folder: str) -> set[str]:
    """The keys of the edits that the user approved in this request."""
    return {key for keys in _load(os.path.join(folder, _APPROVED)).values() for key in keys}


def forget(folder: str) -> None:
    _remove(folder, _ASKED, _APPROVED, _REFUSED)


def key_of(root: str) -> str:
    """A file name for a project. hashlib takes too long to import."""
    return f"{int.from_bytes(os.fsencode(root)) % (2**89 - 1):x}"


def _remove(folder: str, *names: str) -> None:
    for name in names:
        if os.path.exists(file := os.path.join(folder, name)):
            os.unlink(file)


def _file(root: str) -> str:
    return os.path.join(state_folder(), "grants", f"{key_of(root)}.json")


def _load(path: str) -> dict[str, dict[str, float]]:
    try:
        with open(path, "rb") as file:
            found = json.load(file)
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def _save(path: str, value: dict[str, dict[str, float]]) -> None:
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    with open(part := f"{path}.{os.getpid()}", "w") as file:
        json.dump(value, file)
    os.replace(part, path)
