"""The files as they would be after a tool call. Nothing here writes to the disk."""

from __future__ import annotations

import os
import re


class PendingFiles:
    """`files` holds new contents by real path; None deletes the file."""

    def __init__(self, cwd: str) -> None:
        self.cwd = cwd
        self.files: dict[str, bytes | None] = {}
        self.removed_folders: set[str] = set()  # folders that were removed or moved away
        self.commands: list[list[str]] = []  # the words of each shell command
        self.folders: list[str] = []  # where each of them runs

    def locate(self, path: str) -> str:
        return os.path.realpath(os.path.join(self.cwd, os.path.expanduser(path)))

    def read(self, path: str) -> str | None:
        """A file's text, with any bytes that are not UTF-8 kept as they are."""
        real_path = self.locate(path)
        if real_path in self.files:
            data = self.files[real_path]
        elif os.path.isfile(real_path):
            with open(real_path, "rb") as file:
                data = file.read()
        else:
            data = None
        return None if data is None else data.decode("utf-8", "surrogateescape")

    def inside(self, path: str) -> list[str]:
        """The files that were written under a folder."""
        top = self.locate(path) + "/"
        return [real_path for real_path, data in self.files.items() if data is not None and real_path.startswith(top)]

    def is_folder(self, path: str) -> bool:
        real_path = self.locate(path)
        is_removed = any(f"{real_path}/".startswith(f"{folder}/") for folder in self.removed_folders)
        return (os.path.isdir(real_path) and not is_removed) or bool(self.inside(real_path))

    def write(self, path: str, text: str) -> None:
        try:
            self.files[self.locate(path)] = text.encode("utf-8", "surrogateescape")
        except UnicodeEncodeError:  # JSON can hold half of a surrogate pair
            self.files[self.locate(path)] = text.encode("utf-8", "replace")

    def delete(self, path: str) -> None:
        if not os.path.islink(os.path.join(self.cwd, path)):  # removing a link leaves its target
            self.files[self.locate(path)] = None

    def replace(self, path: str, old: str, new: str, *, everywhere: bool = False) -> None:
        """Replace `old` with `new`. As in the agent programs, whitespace may differ, and no match means no change."""
        text = self.read(path)
        if not old:
            self.write(path, text or new)
        elif text is not None and old in text:
            self.write(path, text.replace(old, new, -1 if everywhere else 1))
        elif text is not None and old.strip():
            loose = r"\s+".join(map(re.escape, old.split()))
            self.write(path, re.sub(loose, lambda _: new.strip(), text, count=0 if everywhere else 1))
