"""A working tree as `Files`, for callers that cannot wait for a snapshot."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Sequence
from pathlib import Path


class FolderFiles:
    def __init__(self, root: Path) -> None:
        self._root = root

    def read(self, path: str) -> bytes | None:
        return None if self.size(path) is None else (self._root / path).read_bytes()

    def size(self, path: str) -> int | None:
        try:
            status = (self._root / path).stat()
        except (OSError, ValueError):
            return None
        return status.st_size if stat.S_ISREG(status.st_mode) else None

    def entries(self, folder: str) -> Sequence[str]:
        try:
            with os.scandir(self._root / folder) as found:
                return sorted(entry.name + "/" * entry.is_dir() for entry in found if entry.name != ".git")
        except OSError:
            return []

    def containing(self, words: Iterable[str], suffixes: Sequence[str] = ()) -> Sequence[str]:
        from truegreen.workspace.git import as_names, git

        patterns = [part for word in words for part in ("-e", word)]
        args = ["grep", "-lzIF", "--no-color", "--untracked", *patterns, "--", *(f"*{end}" for end in suffixes)]
        return as_names(git(*args, cwd=self._root, ok=1)) if patterns else []
