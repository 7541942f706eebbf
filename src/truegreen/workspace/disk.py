"""File operations: the state folders, atomic writes, removal and locks."""

from __future__ import annotations

import contextlib
import fcntl
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path


def state_home() -> Path:
    """Where runs, snapshots and copies live."""
    if home := os.environ.get("TRUEGREEN_HOME"):
        return Path(home).expanduser().resolve()
    import platformdirs

    return platformdirs.user_state_path("truegreen").resolve()


def project_home(root: Path) -> Path:
    """Where the state of one repository lives."""
    import hashlib

    return state_home() / "projects" / hashlib.sha256(os.fsencode(root)).hexdigest()[:12]


def copies_home() -> Path:
    """Where copies live: with the state, unless that path has a character that a script would have to quote.

    Makefiles, `activate` scripts and `.env` files often do not quote paths, and macOS's state folder has a space.
    """
    if _is_plain_path(state := state_home()):
        return state
    import platformdirs

    name = f"copies-{zlib.crc32(os.fsencode(state)):08x}"
    if _is_plain_path(cache := platformdirs.user_cache_path("truegreen").resolve()):
        return cache / name
    return Path("/var/tmp").resolve() / f"truegreen-{os.getuid()}-{name}"


def _is_plain_path(path: Path) -> bool:
    return re.fullmatch(r"[\w/.+@=-]+", str(path)) is not None


def write_whole(path: Path, data: bytes, *, mode: int | None = None) -> None:
    """Replace a file atomically: a reader, or a crash, finds either the old contents or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = part_of(path)
    try:
        with part.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # or after a power cut the new name could lead to an empty file
        if mode is not None:
            part.chmod(mode)
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def part_of(path: Path) -> Path:
    """Where the next version of `path` is prepared. The name is fixed, so that a retry clears what a crash left."""
    return path.with_name(f".{path.name[:50]}.truegreen-part")


def remove(path: Path) -> None:
    """Delete a file, link or folder, even a read-only one, without following links."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except PermissionError:
        path.chmod(0o700)
        for child in path.iterdir():
            remove(child)
        path.rmdir()


@contextlib.contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = False) -> Iterator[bool]:
    """Try to take a lock, and yield whether that worked. The system frees it when its holder exits."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        try:
            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            held = False
        else:
            held = True
        yield held
