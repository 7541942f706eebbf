"""The working trees that an agent works in. The gate reads this on every write, so it imports little.

A request begins in one working tree. Each other one that the agent changes gets a request of its own, which is kept
as if it belonged to a separate conversation.
"""

from __future__ import annotations

import json
import os

from truegreen.agents.pending_files import PendingFiles
from truegreen.hooks.grants import key_of
from truegreen.hooks.scope import root_of
from truegreen.hooks.session import REQUEST, folder_for

_FILE = "places.jsonl"
_READERS = frozenset(
    "cd pwd ls cat head tail grep rg find wc diff echo printf sed sort stat file tree test [ true which".split()  # noqa: SIM905
)  # what these write is predicted
_GIT_READERS = frozenset(
    "status log diff show branch rev-parse ls-files grep blame remote fetch worktree".split()  # noqa: SIM905
)


class Places:
    """Its file is only appended to during a request, since a program may run several tools at once."""

    def __init__(self, session: str) -> None:
        self.session = session
        self._file = os.path.join(folder_for(session), _FILE)
        place = place_of(session)
        self.home = root_of(place) if place else None  # the root in which the request began
        # Each other root is "followed" to the stop, only "gated", "left" alone, "part" of another, or "expected" soon.
        self.seen: dict[str, str] = {}
        if os.path.exists(self._file):
            with open(self._file, "rb") as file:
                self.seen = dict(json.loads(line) for line in file if line.endswith(b"]\n"))

    def note(self, root: str, state: str) -> None:
        with open(self._file, "a") as file:
            file.write(json.dumps([root, state]) + "\n")
        self.seen[root] = state

    def keep_only(self, roots: list[str]) -> None:
        open(self._file, "w").close()
        self.seen = {}
        for root in roots:
            self.note(root, "followed")

    def followed(self) -> list[str]:
        """The other working trees in which there is work to judge. One that was removed has none."""
        for root in [root for root, state in self.seen.items() if state == "expected" and root_of(root) == root]:
            self.enter(root)
        return [root for root, state in self.seen.items() if state == "followed" and root_of(root) == root]

    def session_for(self, root: str) -> str:
        return self.session if root == self.home else f"{key_of(root)}-{self.session}"

    def enter(self, folder: str) -> str | None:
        """The root of the project that a folder belongs to. On the first visit, its snapshot is taken."""
        root = root_of(folder)
        if root is None or root == self.home:
            return root
        if self.seen.get(root, "expected") == "expected":
            from truegreen.hooks.new_place import follow

            self.note(root, follow(self.session, self.session_for(root), root, folder, self.home))
        return self.enter(os.path.dirname(root)) if self.seen[root] == "part" else root

    def by_project(self, files: dict[str, bytes | None]) -> dict[str, dict[str, bytes | None]]:
        """The files that are in a project, by its root."""
        roots = {folder: self.enter(folder) for folder in dict.fromkeys(map(os.path.dirname, files))}
        found: dict[str, dict[str, bytes | None]] = {}
        for path, content in files.items():
            root = roots[os.path.dirname(path)]
            if root and self.seen.get(root) != "left":
                found.setdefault(root, {})[path] = content
        return found

    def watch_commands(self, pending: PendingFiles) -> None:
        """Enter each folder in which a command may write, and note what git is about to do."""
        for words, folder in zip(pending.commands, pending.folders, strict=True):
            if words[:1] != ["git"]:
                if words and words[0] not in _READERS:
                    self.enter(folder)
                continue
            args = words[1:]
            while len(args) > 1 and args[0].startswith("-"):
                folder = os.path.join(folder, os.path.expanduser(args[1])) if args[0] == "-C" else folder
                args = args[2:] if args[0] in ("-C", "-c") else args[1:]
            if args:
                self._watch_git(args, folder)

    def _watch_git(self, args: list[str], folder: str) -> None:
        if args[:2] == ["worktree", "add"]:
            names = [word for at, word in enumerate(args) if at > 1 and args[at - 1] not in ("-b", "-B", "--reason")]
            if path := next((word for word in names if not word.startswith("-")), None):
                self.note(os.path.realpath(os.path.join(folder, os.path.expanduser(path))), "expected")
        root = None if args[0] in _GIT_READERS else self.enter(folder)
        if root and args[0] in ("merge", "cherry-pick", "revert") and {"--squash", "-n", "--no-commit"} & set(args):
            from truegreen.hooks.git_activity import note_uncommitted

            note_uncommitted(self.session_for(root), root, args)


def place_of(session: str) -> str | None:
    """The folder in which a request began."""
    try:
        with open(os.path.join(folder_for(session), REQUEST), "rb") as file:
            return str(json.load(file)["place"])
    except (OSError, ValueError, LookupError, TypeError):
        return None
