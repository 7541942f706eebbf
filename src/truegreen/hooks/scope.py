"""The files that the gate watches. A scope is built once for each request, so that most writes need no parser."""

from __future__ import annotations

import json
import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Scope:
    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        self.root: str = fields["root"]
        self.folder: str = fields["folder"]  # where the check runs, from the root
        self.settings: dict[str, Any] = fields["settings"]
        self.patterns: list[str] = fields["patterns"]  # regular expressions for what rules and the check cover
        self.commit: str = fields["commit"]
        if "path_rules" not in fields:  # a new scope, or one that an older version saved
            from truegreen.hooks.path_rules import path_rules

            fields["path_rules"] = path_rules()
        self._path_rules: dict[str, Any] = fields["path_rules"]

    @classmethod
    def load(cls, path: str) -> Scope:
        with open(path, "rb") as file:
            return cls(json.load(file))

    def save(self, path: str) -> None:
        with open(part := f"{path}.{os.getpid()}", "w") as file:
            json.dump(self.fields, file)
        os.replace(part, path)

    def relative(self, real_path: str) -> str | None:
        """An absolute path made relative to the root, or None if it is not one of the project's files."""
        path = real_path.removeprefix(self.root + "/")
        return None if path == real_path or path.startswith(".git/") else path

    def read(self, path: str) -> bytes | None:
        try:
            with open(os.path.join(self.root, path), "rb") as file:
                return file.read()
        except OSError:
            return None

    def is_named(self, path: str) -> bool:
        """Whether a rule, `protect` or the check itself names the file."""
        return any(re.search(pattern, path) for pattern in self.patterns)

    def watches(self, path: str) -> bool:
        """False only for a file that no rule covers and that cannot be oracle."""
        stem, _, suffix = path.rpartition(".")
        source = self._path_rules["source"].get(suffix)
        if source is None or any(word in f"/{path.lower()}" for word in self._path_rules["oracle_words"]):
            return True
        if self.is_named(path):
            return True
        if not any(source.values()):
            return False
        if (old := self.read(path)) is None:  # a new file
            return any(name in source["reserved_names"] for name in stem.split("/"))
        return any(marker.encode() in old for marker in source["inline_test_markers"])

    def is_cache(self, path: str) -> bool:
        """Whether the file is in a cache or an installed package."""
        folders = path.split("/")[:-1]
        return any(name in self._path_rules["cache_folders"] or name.endswith("_cache") for name in folders)


def root_of(cwd: str) -> str | None:
    """The root of the git working tree that contains a folder, or None."""
    folder = os.path.realpath(cwd)
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == "/":
            return None
        folder = os.path.dirname(folder)
    return folder


def has_conflict(content: bytes | None) -> bool:
    """Whether a file holds the markers of a merge conflict."""
    return bool(content and b"<<<<<<< " in content and re.search(rb"^=======\r?$", content, re.MULTILINE))
