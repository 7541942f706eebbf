"""Reads the files of a git tree, lazily, so that the cost follows what is asked for."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from truegreen.core.errors import GitError
from truegreen.workspace.git import GIT, as_names, git, outside_git

_FOLDER, _GITLINK = b"40000", b"160000"
REGULAR, EXECUTABLE, LINK = "100644", "100755", "120000"


class Objects:
    """One `git cat-file` process, started at the first read."""

    def __init__(self, cwd: Path, env: Mapping[str, str]) -> None:
        self.cwd = cwd
        self.env = env
        self._readers: dict[str, subprocess.Popen[bytes]] = {}
        self._sizes: dict[str, int] = {}  # by object id

    def read(self, name: str) -> tuple[str, bytes]:
        """An object's id and contents."""
        reader, oid, size = self._ask("--batch", name)
        assert reader.stdout
        self._sizes[oid] = size
        return oid, reader.stdout.read(size + 1)[:-1]

    def size(self, oid: str) -> int:
        if oid not in self._sizes:
            self._sizes[oid] = self._ask("--batch-check", oid)[2]
        return self._sizes[oid]

    def _ask(self, mode: str, name: str) -> tuple[subprocess.Popen[bytes], str, int]:
        if mode not in self._readers:
            self._readers[mode] = subprocess.Popen(
                [*GIT, "cat-file", mode],
                cwd=self.cwd,
                env={**outside_git(), **self.env},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        reader = self._readers[mode]
        assert reader.stdin and reader.stdout
        os.write(reader.stdin.fileno(), f"{name}\n".encode())
        header = reader.stdout.readline().split()
        if len(header) != 3:
            raise GitError(f"git cannot read the object {name}; it may have been pruned or never fetched")
        return reader, header[0].decode(), int(header[2])

    def close(self) -> None:
        while self._readers:
            with self._readers.popitem()[1] as reader:
                reader.kill()


class TreeFiles:
    """A git tree as `Files`."""

    def __init__(self, objects: Objects, tree: str) -> None:
        self._objects = objects
        self._tree = tree
        self._folders: dict[str, dict[str, tuple[bytes, str]]] = {}

    def read(self, path: str) -> bytes | None:
        oid = self.blob(path)
        return self._objects.read(oid)[1] if oid else None

    def size(self, path: str) -> int | None:
        oid = self.blob(path)
        return self._objects.size(oid) if oid else None

    def entries(self, folder: str) -> Sequence[str]:
        return [name + "/" * (mode in (_FOLDER, _GITLINK)) for name, (mode, _) in self._folder(folder).items()]

    def containing(self, words: Iterable[str], suffixes: Sequence[str] = ()) -> Sequence[str]:
        patterns = [part for word in words for part in ("-e", word)]
        if not patterns:
            return []
        args = ["grep", "-lzIF", "--no-color", *patterns, self._tree, "--", *(f"*{suffix}" for suffix in suffixes)]
        found = as_names(git(*args, cwd=self._objects.cwd, env=self._objects.env, ok=1))
        return [name.partition(":")[2] for name in found]

    def mode(self, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        entry = self._folder(folder).get(name)
        return entry[0].decode() if entry else None

    def blob(self, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        mode, oid = self._folder(folder).get(name, (_FOLDER, None))
        return None if mode in (_FOLDER, _GITLINK) else oid

    def entry(self, path: str) -> tuple[str, str] | None:
        """A file's mode and blob."""
        mode, blob = self.mode(path), self.blob(path)
        return (mode, blob) if mode and blob else None

    def content_id(self, path: str) -> tuple[str | None, bool]:
        """A value that is equal for two files, or two links, with the same contents."""
        return self.blob(path), self.mode(path) == LINK

    def _folder(self, folder: str) -> dict[str, tuple[bytes, str]]:
        if folder not in self._folders:
            parent, _, name = folder.rpartition("/")
            mode, oid = self._folder(parent).get(name, (b"", "")) if folder else (_FOLDER, f"{self._tree}^{{tree}}")
            self._folders[folder] = _parse_tree(*self._objects.read(oid)) if mode == _FOLDER else {}
        return self._folders[folder]


def _parse_tree(oid: str, data: bytes) -> dict[str, tuple[bytes, str]]:
    """Each entry is `mode name`, a zero byte, and an object id as long as the tree's own."""
    entries = {}
    width, start = len(oid) // 2, 0
    while start < len(data):
        end = data.index(b"\0", start)
        mode, _, name = data[start:end].partition(b" ")
        start = end + 1 + width
        entries[os.fsdecode(name)] = (mode.lstrip(b"0"), data[end + 1 : start].hex())
    return entries
