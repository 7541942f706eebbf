"""The state folder of one conversation with an agent. The gate reads it on every write, so it imports little."""

import json
import os

REQUEST = "request.json"
_CONVERSATION = "conversation"
KEEP_FOR = 14 * 24 * 3600.0  # seconds since a conversation's folder was last written to


def folder_for(session: str) -> str:
    """A conversation's folder. Making a new one removes those that have long been idle."""
    folder = _path_of(session)
    if not os.path.isdir(folder):
        os.makedirs(state_folder(), mode=0o700, exist_ok=True)
        os.makedirs(folder, mode=0o700, exist_ok=True)
        _prune(os.path.dirname(folder), os.stat(folder).st_mtime - KEEP_FOR)
    return folder


def conversation_of(subagent: str, parent: str) -> str:
    """The user's session, for a subagent that has its own. It is recorded, since subagents may start others."""
    try:
        with open(os.path.join(_path_of(parent), _CONVERSATION)) as file:
            parent = json.load(file)
    except (OSError, ValueError):
        pass
    if not os.path.exists(record := os.path.join(folder_for(subagent), _CONVERSATION)):
        with open(record, "w") as file:
            json.dump(parent, file)
    return parent


def goal_of(session: str) -> str:
    """The user's current request in their own words, or "" if none is on record."""
    try:
        with open(os.path.join(_path_of(session), REQUEST), "rb") as file:
            goal = json.load(file)["goal"]
    except (OSError, ValueError, LookupError, TypeError):
        return ""
    return goal if isinstance(goal, str) else ""


def _path_of(session: str) -> str:
    """The path of a conversation's folder. The id comes from another program, so it is escaped."""
    name = "".join(char if char.isascii() and (char.isalnum() or char == "-") else "_" for char in session[:80])
    if name != session or not name:
        name += f".{int.from_bytes(session.encode(errors='backslashreplace')) % (2**61 - 1):x}"
    return os.path.join(state_folder(), "sessions", name)


def state_folder() -> str:
    """The same folder as `workspace.disk.state_home`, without its imports."""
    if home := os.environ.get("TRUEGREEN_HOME"):
        return os.path.realpath(os.path.expanduser(home))
    usual = "~/Library/Application Support" if os.uname().sysname == "Darwin" else "~/.local/state"
    state = os.environ.get("XDG_STATE_HOME", "").strip() or os.path.expanduser(usual)
    return os.path.realpath(os.path.join(state, "truegreen"))


def _prune(parent: str, oldest: float) -> None:
    for name in os.listdir(parent):
        path = os.path.join(parent, name)
        try:
            if not os.path.islink(path) and os.stat(path).st_mtime < oldest:
                for folder, _, files in os.walk(path, topdown=False):
                    for file in files:
                        os.unlink(os.path.join(folder, file))
                    os.rmdir(folder)
        except OSError:  # another hook is pruning it too
            continue
