"""Puts a change into the user's working tree, and never over the user's own edits."""

from __future__ import annotations

import contextlib
import os
import stat
import tempfile
from pathlib import Path

from truegreen.change import FileChange
from truegreen.errors import ApplyError
from truegreen.text import listed
from truegreen.workspace.disk import locked, part_of, write_whole
from truegreen.workspace.git import nul_joined
from truegreen.workspace.store import Store


def apply_change(store: Store, base: str, head: str) -> list[str]:
    """Write the files that differ between the trees, leaving the index alone, and return their paths.

    Nothing is written if any of them is in neither state. Each file is replaced whole and those already done are
    passed over, so a second call finishes an interrupted one.
    """
    root = store.repo.root
    with locked(store.objects_dir.with_name("apply.lock"), wait=True), tempfile.TemporaryDirectory() as folder:
        files = store.change(base, head).files
        now = store.working_tree()
        edited = {file.path for file in store.change(base, now).files}
        differing = {file.path for file in store.change(now, head).files}
        due = [file for file in files if file.path in differing]
        ready = Path(folder)
        with store.scratch_index() as index:
            store.git("read-tree", head, index=index)
            paths = nul_joined([file.path for file in due if not file.deleted])
            store.git("checkout-index", "-z", "--stdin", index=index, work=ready, stdin=paths)
        leaving = {root / file.path for file in due if file.deleted}
        if clashes := [f.path for f in due if f.path in edited or _obstructed(root, f, ready, leaving)]:
            raise ApplyError(f"your working tree has its own changes to {listed(clashes)}, so nothing was written")
        for file in sorted(due, key=lambda file: not file.deleted):
            if file.deleted:
                _delete(root, root / file.path)
            else:
                _install(ready / file.path, root / file.path, store.files(base).read(file.path))
        return [file.path for file in files]


def _obstructed(root: Path, file: FileChange, ready: Path, leaving: set[Path]) -> bool:
    """Whether something that no snapshot holds, such as an ignored file, is in the way of a new file."""
    if not file.added:
        return False
    target = root / file.path
    for parent in reversed(target.parents[: file.path.count("/")]):
        if parent in leaving:
            return False
        if parent.is_symlink() or parent.is_file():
            return True
    if target.is_dir() and not target.is_symlink():
        return any(path not in leaving for path in target.rglob("*") if path.is_symlink() or not path.is_dir())
    return os.path.lexists(target) and not (target.is_file() and _same(target, ready / file.path))


def _same(one: Path, other: Path) -> bool:
    return other.is_file() and one.read_bytes() == other.read_bytes()


def _delete(root: Path, path: Path) -> None:
    path.unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        for parent in path.parents[: len(path.relative_to(root).parents) - 1]:
            if parent != Path.cwd():
                parent.rmdir()


def _install(source: Path, target: Path, old_blob: bytes | None) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_symlink():
        part = part_of(target)
        part.unlink(missing_ok=True)
        part.symlink_to(source.readlink())
        part.replace(target)
        return
    content, mode = source.read_bytes(), stat.S_IMODE(source.stat().st_mode)
    if target.is_file() and not target.is_symlink():
        old_mode = stat.S_IMODE(target.stat().st_mode)
        mode = old_mode | (old_mode & 0o444) >> 2 if mode & 0o100 else old_mode & ~0o111
        # Git stores such a file with plain line feeds. The user's copy keeps the endings that it had.
        if old_blob and b"\r" not in content and target.read_bytes() == old_blob.replace(b"\n", b"\r\n") != old_blob:
            content = content.replace(b"\n", b"\r\n")
    write_whole(target, content, mode=mode)
