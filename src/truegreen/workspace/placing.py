"""Writes a set of files into the checkout: all are prepared on its own disk, and then renamed into place."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import stat
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from truegreen.core.change import FileChange
from truegreen.core.errors import ApplyError
from truegreen.core.text import listed
from truegreen.workspace.disk import locked, part_of, remove, write_whole
from truegreen.workspace.signals import uninterrupted
from truegreen.workspace.store import Store

STAGING = ".truegreen-part"

Stamps = Mapping[str, tuple[int, ...]]


@contextlib.contextmanager
def writing_checkout(store: Store) -> Iterator[None]:
    """Wait until no other command writes to the checkout, and clear away what a killed one left."""
    with locked(store.apply_lock, wait=True):
        try:
            _clear_staging(store.repo.root)
            yield
        finally:  # Ctrl-C can come just as `staging` begins to clear its folder
            _clear_staging(store.repo.root)


@contextlib.contextmanager
def staging(root: Path) -> Iterator[Path]:
    """Create an empty staging folder in the checkout. Git does not show it, even after a kill."""
    folder = root / STAGING / os.urandom(4).hex()  # a git that a killed call started may still write to its own
    try:
        folder.mkdir(parents=True)
        (root / STAGING / ".gitignore").write_text("*\n")
        yield folder
    finally:
        with uninterrupted():
            _clear_staging(root)


def _clear_staging(root: Path) -> None:
    """Remove the staging folder. Its ignore file goes last."""
    folder = root / STAGING
    for path in () if folder.is_symlink() else folder.glob("[!.]*"):
        remove(path)
    remove(folder)


def place_all(root: Path, ready: Path, due: Sequence[FileChange], seen: Stamps, placed: list[FileChange]) -> None:
    """Move the files from `ready` into the checkout, adding each to `placed`. Ctrl-C waits for the last.

    Raises ApplyError at a file that has been written since `seen` was taken.
    """
    refuse([file.path for file in due if stamp(root / file.path) != seen[file.path]])
    with uninterrupted():
        for file in sorted(due, key=lambda file: not file.deleted):
            _place(file, ready, root, seen[file.path])
            placed.append(file)


def rewrite(root: Path, path: str, data: bytes) -> None:
    """Replace one file of the checkout, and keep its permissions. A kill leaves nothing that git shows."""
    seen = stamp(root / path)
    with staging(root) as ready:
        write_whole(ready / path, data, mode=stat.S_IMODE((root / path).stat().st_mode))
        _place(FileChange(path), ready, root, seen)


def sync(path: Path) -> None:
    """Flush a file to the disk, so that a power cut cannot leave its new name on an empty file."""
    if not path.is_symlink():
        with path.open("rb") as file:
            os.fsync(file.fileno())


def refuse(clashes: list[str]) -> None:
    if clashes:
        raise ApplyError(f"your working tree has its own changes to {listed(clashes)}")


def stamp(path: Path) -> tuple[int, ...]:
    """Return metadata that changes when a file or link is written. Empty if there is neither."""
    with contextlib.suppress(OSError):
        if not stat.S_ISDIR((status := path.lstat()).st_mode):
            return status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns
    return ()


def folders_above(root: Path, path: str) -> list[Path]:
    """Return the folders between the root and a file, outermost first."""
    return list(reversed((root / path).parents[: path.count("/")]))


def is_plain(root: Path, path: str) -> bool:
    """Whether git could hold what is at `path`: a file or a link, with no link above it."""
    held = os.path.islink(root / path) or os.path.isfile(root / path)
    return held and not any(map(os.path.islink, folders_above(root, path)))


def obstructed(root: Path, file: FileChange, leaving: set[Path]) -> bool:
    """Whether something that no snapshot holds, such as an ignored file, is in the way of a new file."""
    if not file.added:
        return False
    target = root / file.path
    for parent in folders_above(root, file.path):
        if parent in leaving:
            return False
        if parent.is_symlink() or parent.is_file():
            return True
    if target.is_dir() and not target.is_symlink():
        return any(path not in leaving for path in target.rglob("*") if path.is_symlink() or not path.is_dir())
    return os.path.lexists(target)


def require_writable(root: Path, due: Sequence[FileChange]) -> None:
    for file in due:
        folder = root
        for inner in folders_above(root, file.path):
            if inner.is_symlink() or not inner.is_dir():
                break
            folder = inner
        if not os.access(folder, os.W_OK | os.X_OK):
            raise ApplyError(f"you may not write to {folder}")


def _place(file: FileChange, ready: Path, root: Path, seen: tuple[int, ...]) -> None:
    target = root / file.path
    if stamp(target) not in (seen, ()):
        refuse([file.path])
    if file.deleted:
        target.unlink(missing_ok=True)
        return
    if not target.is_symlink():
        for folder, _, _ in os.walk(target, topdown=False):  # it was a folder, whose files have left
            os.rmdir(folder)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        (ready / file.path).replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        part = part_of(target)  # this folder is on a disk of its own
        try:
            part.unlink(missing_ok=True)
            shutil.copy(ready / file.path, part, follow_symlinks=False)
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)
