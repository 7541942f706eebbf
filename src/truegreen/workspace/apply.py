"""Puts a change into the user's working tree, and never over the user's own edits."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from truegreen.change import FileChange
from truegreen.errors import ApplyError, GitError, explain
from truegreen.text import count, listed
from truegreen.workspace.disk import locked, part_of, remove
from truegreen.workspace.git import nul_joined
from truegreen.workspace.room import DiskFullError, naming_a_full_disk
from truegreen.workspace.signals import uninterrupted
from truegreen.workspace.store import Store

STAGING = ".truegreen-part"


def apply_change(store: Store, base: str, head: str) -> list[str]:
    """Write the files that differ between the trees, leaving the index alone, and return their paths.

    Nothing is written if any of them is in neither state. All are prepared on the checkout's own disk and then
    renamed into place, so a full disk or Ctrl-C leaves all or none. Those already in place are passed over, so a
    second call finishes one that was killed.
    """
    root = store.repo.root
    with locked(store.objects_dir.with_name("apply.lock"), wait=True):
        _clear(root / STAGING)
        files = store.change(base, head).files
        seen = {file.path: _stamp(root / file.path) for file in files}
        now = store.working_tree(including=[file.path for file in files if _is_plain(root, file.path)])
        edited = {file.path for file in store.change(base, now).files}
        differing = {file.path for file in store.change(now, head).files}
        due = sorted((file for file in files if file.path in differing), key=lambda file: not file.deleted)
        placed = [file for file in files if file.path not in differing]
        try:
            leaving = {root / file.path for file in due if file.deleted}
            _refuse([file.path for file in due if file.path in edited or _obstructed(root, file, leaving)])
            _require_writable(root, due)
            with naming_a_full_disk(root), _staged(store, base, head, due) as ready:
                _refuse([file.path for file in due if _stamp(root / file.path) != seen[file.path]])
                with uninterrupted():
                    for file in due:
                        _place(file, ready, root, seen[file.path])
                        placed.append(file)
                    _drop_empty_folders(root, files)
                    _clear(root / STAGING)
        except (ApplyError, DiskFullError, GitError, OSError) as error:
            state = f"the change is in only {len(placed)} of its {count(len(files), 'file')}"
            raise ApplyError(f"{explain(error)}, so {state if placed else 'nothing was written'}") from error
        return [file.path for file in files]


def _refuse(clashes: list[str]) -> None:
    if clashes:
        raise ApplyError(f"your working tree has its own changes to {listed(clashes)}")


def _stamp(path: Path) -> tuple[int, ...]:
    """What changes when a file or a link is written. Nothing, if there is neither."""
    with contextlib.suppress(OSError):
        if not stat.S_ISDIR((status := path.lstat()).st_mode):
            return status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns
    return ()


def _folders(root: Path, path: str) -> list[Path]:
    """Those between the root and a file, outermost first."""
    return list(reversed((root / path).parents[: path.count("/")]))


def _is_plain(root: Path, path: str) -> bool:
    """Whether git could hold what is at `path`: a file or a link, with no link above it."""
    held = os.path.islink(root / path) or os.path.isfile(root / path)
    return held and not any(map(os.path.islink, _folders(root, path)))


def _obstructed(root: Path, file: FileChange, leaving: set[Path]) -> bool:
    """Whether something that no snapshot holds, such as an ignored file, is in the way of a new file."""
    if not file.added:
        return False
    target = root / file.path
    for parent in _folders(root, file.path):
        if parent in leaving:
            return False
        if parent.is_symlink() or parent.is_file():
            return True
    if target.is_dir() and not target.is_symlink():
        return any(path not in leaving for path in target.rglob("*") if path.is_symlink() or not path.is_dir())
    return os.path.lexists(target)


def _require_writable(root: Path, due: Sequence[FileChange]) -> None:
    for file in due:
        folder = root
        for inner in _folders(root, file.path):
            if inner.is_symlink() or not inner.is_dir():
                break
            folder = inner
        if not os.access(folder, os.W_OK | os.X_OK):
            raise ApplyError(f"you may not write to {folder}")


@contextlib.contextmanager
def _staged(store: Store, base: str, head: str, due: Sequence[FileChange]) -> Iterator[Path]:
    """A folder in the checkout with the new files as they are to be. Git does not show it, even after a kill."""
    root, paths, old = store.repo.root, [file.path for file in due if not file.deleted], store.files(base)
    ready = root / STAGING / os.urandom(4).hex()  # a git that a killed call started may still write to its own
    try:
        if paths:
            ready.mkdir(parents=True)
            (root / STAGING / ".gitignore").write_text("*\n")
            with store.scratch_index() as index:
                store.git("read-tree", head, index=index)
                store.git("checkout-index", "-z", "--stdin", index=index, work=ready, stdin=nul_joined(paths))
        for path in paths:
            if not (ready / path).is_symlink():
                _finish(ready / path, root / path, old.read(path))
        yield ready
    finally:
        with uninterrupted():
            _clear(root / STAGING)


def _clear(staging: Path) -> None:
    """Its ignore file goes last."""
    for path in () if staging.is_symlink() else staging.glob("[!.]*"):
        remove(path)
    remove(staging)


def _finish(new: Path, target: Path, old_blob: bytes | None) -> None:
    """Give a new file the permissions and line endings of the one that it replaces, and see it onto the disk."""
    with new.open("r+b") as file:
        if target.is_file() and not target.is_symlink():
            mode = stat.S_IMODE(target.stat().st_mode)
            new.chmod(mode | (mode & 0o444) >> 2 if new.stat().st_mode & 0o100 else mode & ~0o111)
            # Git stores such a file with plain line feeds. The user's copy keeps the endings that it had.
            had_returns = old_blob and target.read_bytes() == old_blob.replace(b"\n", b"\r\n") != old_blob
            if had_returns and b"\r" not in (content := file.read()):
                file.seek(0)
                file.write(content.replace(b"\n", b"\r\n"))
                file.flush()
        os.fsync(file.fileno())


def _place(file: FileChange, ready: Path, root: Path, seen: tuple[int, ...]) -> None:
    target = root / file.path
    if _stamp(target) not in (seen, ()):
        _refuse([file.path])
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


def _drop_empty_folders(root: Path, files: Sequence[FileChange]) -> None:
    for file in (file for file in files if file.deleted):
        folders = _folders(root, file.path)
        for folder in () if any(map(os.path.islink, folders)) else reversed(folders):
            with contextlib.suppress(OSError):
                if folder != Path.cwd():
                    folder.rmdir()
