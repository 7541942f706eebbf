"""Gives a copy the files that git ignores, such that writing to them does not reach the user's checkout.

Small things are copied. Installed packages are linked one by one inside real folders, so that an installer or a cache
writes to the copy, and so that links and path files which lead back to the checkout can be pointed at the copy.
"""

from __future__ import annotations

import contextlib
import fnmatch
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from truegreen.workspace.store import CACHES

COPY_BYTES = 64 << 20
COPY_FILES = 2000
INJECT = Path(__file__).with_name("inject")
_LONG_AGO = (946684800, 946684800)  # make must take carried build output for older than any source file
_SKIPPED = re.compile("|".join(map(fnmatch.translate, (*CACHES, "*.pyc", ".tox", ".nox", ".git"))))
_VENV_FOLDER = re.compile(r"bin|lib|lib64|(python|pypy)[\d.]+t?|site-packages")


def is_build_folder(path: Path) -> bool:
    """Cargo's target folder. Each copy keeps its own, which is safe as changed files get new times."""
    return path.name == "target" and path.with_name("Cargo.toml").is_file() and not path.is_symlink()


def is_carried(path: Path) -> bool:
    return not (_SKIPPED.match(path.name) or is_build_folder(path))


def is_dependency_folder(path: Path) -> bool:
    return path.name == "node_modules" or os.path.isfile(path / "pyvenv.cfg")


class Carrier:
    """Carries ignored paths from the checkout at `original` into the copy at `copy`, leaving out the `hidden` ones."""

    def __init__(self, original: Path, copy: Path, hidden: Sequence[Path] = ()) -> None:
        self.shared: list[Path] = []  # what the copy links to, and so must be able to read
        self._hidden = hidden
        self._original = original
        self._copy = copy
        self._mention = re.compile(re.escape(os.fsencode(original)) + rb"(?![\w.-])")

    def carry(self, paths: Sequence[str]) -> None:
        for path in paths:
            source, target = self._original / path, self._copy / path
            if not is_carried(source) or os.path.lexists(target):
                continue
            if not target.parent.resolve().is_relative_to(self._copy):
                continue  # the change put a link where a folder was
            # What vanished meanwhile, cannot be read, or has no place in this tree is left out.
            with contextlib.suppress(FileNotFoundError, FileExistsError, NotADirectoryError, PermissionError):
                target.parent.mkdir(parents=True, exist_ok=True)
                self._carry(source, target)

    def _carry(self, source: Path, target: Path) -> None:
        if any(map(source.is_relative_to, self._hidden)):
            return
        if is_dependency_folder(source):
            self.shared.append(source)
        if source.name == "node_modules" and source.is_dir():
            self._node_modules(source, target)
        elif source.is_symlink():
            self._relink(source, target)
        elif is_dependency_folder(source):
            self._venv(source, target)
        elif not _is_small(source):
            self.shared.append(source)
            target.symlink_to(source)
        elif source.is_dir():
            target.mkdir()
            for child in source.iterdir():
                if not _SKIPPED.match(child.name):
                    self._carry(child, target / child.name)
        elif source.is_file():
            shutil.copy(source, target)
            os.utime(target, _LONG_AGO)

    def _relink(self, source: Path, target: Path) -> None:
        """Copy a link. One that leads into the checkout leads into the copy."""
        destination = Path(os.path.normpath(source.parent.resolve() / source.readlink()))
        if destination.is_relative_to(self._original):
            destination = self._copy / destination.relative_to(self._original)
        target.symlink_to(destination)

    def _node_modules(self, source: Path, target: Path) -> None:
        target.mkdir()
        for child in source.iterdir():
            if child.is_symlink():
                self._relink(child, target / child.name)
            elif child.is_dir() and (child.name == ".bin" or child.name.startswith("@")):
                self._node_modules(child, target / child.name)
            elif child.is_file():
                shutil.copy(child, target / child.name)
            elif not child.name.startswith((".cache", ".vite", ".tmp")):
                (target / child.name).symlink_to(child)

    def _venv(self, source: Path, target: Path) -> None:
        target.mkdir()
        packages = source.name == "site-packages"
        for child in source.iterdir():
            twin = target / child.name
            if child.is_symlink():
                self._relink(child, twin)
            elif child.is_dir():
                if not packages and _VENV_FOLDER.fullmatch(child.name):
                    self._venv(child, twin)
                elif child.name != "__pycache__":
                    twin.symlink_to(child)
            elif child.stat().st_size < 1 << 16 and (not packages or _may_name_checkout(child.name)):
                self._rewrite(child, twin)
            else:
                twin.symlink_to(child)
        if packages:  # reaches Python even when a Makefile replaces PYTHONPATH
            (target / "truegreen-copy.pth").write_text(f"import sys; sys.path.insert(0, {str(INJECT)!r})\n")

    def _rewrite(self, source: Path, target: Path) -> None:
        content = source.read_bytes()
        if b"\0" not in content:
            content = _runnable(self._mention.sub(lambda _: os.fsencode(self._copy), content))
        target.write_bytes(content)
        shutil.copymode(source, target)


def _may_name_checkout(name: str) -> bool:
    return name.endswith((".pth", ".egg-link")) or "editable" in name


def _runnable(script: bytes) -> bytes:
    """A Python script whose first line still works when the interpreter's new path is long or holds a space."""
    first, _, rest = script.partition(b"\n")
    if not re.fullmatch(rb"#!/.*/bin/(python|pypy)[\d.]*", first) or (len(first) < 127 and b" " not in first):
        return script
    return b"#!/bin/sh\n'''exec' \"" + first[2:] + b'" "$0" "$@"\n\' \'\'\'\n' + rest


def _is_small(path: Path) -> bool:
    if not path.is_dir():
        return path.stat().st_size <= COPY_BYTES
    files = size = 0
    for folder, _, names in os.walk(path):
        files += len(names)
        size += sum(os.lstat(os.path.join(folder, name)).st_size for name in names[:COPY_FILES])
        if files > COPY_FILES or size > COPY_BYTES:
            return False
    return True
