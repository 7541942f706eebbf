"""Applies a change to the user's working tree as a patch to the bytes on disk. It never overwrites their edits."""

from __future__ import annotations

import contextlib
import filecmp
import os
import shutil
import stat
from collections.abc import Sequence
from pathlib import Path

from truegreen.core.change import FileChange
from truegreen.core.errors import ApplyError, GitError, explain
from truegreen.core.text import count, listed
from truegreen.workspace import placing
from truegreen.workspace.disk_space import DiskFullError, reporting_full_disk
from truegreen.workspace.merge import merged
from truegreen.workspace.signals import uninterrupted
from truegreen.workspace.store import Store
from truegreen.workspace.trees import EXECUTABLE, LINK, TreeFiles
from truegreen.workspace.undo import save_originals

MERGE_LIMIT = 64 << 20  # bytes; a merge holds three versions of the file in memory


def apply_change(store: Store, base: str, head: str, backup: Path) -> list[str]:
    """Write the files that differ between the trees, leaving the index alone, and return their paths.

    Nothing is written if any of them is in neither state. What is overwritten is first saved in the folder `backup`.
    A full disk or Ctrl-C leaves all or none. Files that are already in place are skipped, so a second call
    finishes one that was killed.
    """
    root = store.repo.root
    with placing.writing_checkout(store):
        files = store.change(base, head).files
        seen = {file.path: placing.stamp(root / file.path) for file in files}
        present = [file.path for file in files if placing.is_plain(root, file.path)]
        now = store.rehashed(store.edited(base, dict.fromkeys(seen.keys() - present)), present, root)
        old, new, disk = store.files(base), store.files(head), store.files(now)
        placed = [file for file in files if _is_in_place(root, file.path, old, new, disk)]
        due = sorted(set(files).difference(placed))
        try:
            leaving = {root / file.path for file in due if file.deleted}
            edited = _edited(store, [file.path for file in due], old, disk)
            placing.refuse([f.path for f in due if f.path in edited or placing.obstructed(root, f, leaving)])
            placing.require_writable(root, due)
            if due:
                with reporting_full_disk(root), placing.staging(root) as folder:
                    ready = _prepare(store, (base, now, head), [file.path for file in due if not file.deleted], folder)
                    save_originals(backup, root, due, ready)
                    with uninterrupted():
                        placing.place_all(root, ready, due, seen, placed)
            _drop_empty_folders(root, files)
        except (ApplyError, DiskFullError, GitError, OSError) as error:
            state = f"the change is in only {len(placed)} of its {count(len(files), 'file')}"
            raise ApplyError(f"{explain(error)}, so {state if placed else 'nothing was written'}") from error
        return [file.path for file in files]


def _is_in_place(root: Path, path: str, old: TreeFiles, new: TreeFiles, disk: TreeFiles) -> bool:
    if disk.content_id(path) != new.content_id(path):
        return False
    wanted = _new_executable_bit(path, old, new)
    return wanted is None or wanted == bool((root / path).lstat().st_mode & stat.S_IXUSR)


def _new_executable_bit(path: str, old: TreeFiles, new: TreeFiles) -> bool | None:
    """The executable bit that the change gives a file, or None if it leaves the bit alone."""
    was, now = old.mode(path) == EXECUTABLE, new.mode(path) == EXECUTABLE
    return now if was != now and new.blob(path) and new.mode(path) != LINK else None


def _edited(store: Store, paths: Sequence[str], old: TreeFiles, disk: TreeFiles) -> set[str]:
    """Return the paths that the user has edited since `old`.

    Git's view decides: it handles files outside a sparse checkout, and files committed before their filter was set.
    """
    differing = {path for path in paths if disk.content_id(path) != old.content_id(path)}
    if not differing:
        return differing
    now = store.files(store.working_tree())
    return {path for path in differing if not old.blob(path) or now.content_id(path) != old.content_id(path)}


def _prepare(store: Store, trees: tuple[str, str, str], paths: Sequence[str], folder: Path) -> Path:
    """Return a folder that holds the new files. `trees` are the base, the files on disk, and the head."""
    root, ready, before = store.repo.root, folder / "new", folder / "old"
    old, disk, new = map(store.files, trees)
    store.export(trees[2], paths, ready)
    replaced = [path for path in paths if disk.blob(path) and not (root / path).is_symlink()]
    for path in replaced:
        if old.mode(path) == new.mode(path) == LINK:  # with core.symlinks=false, a file holds the link's target
            (ready / path).unlink()
            (ready / path).write_bytes(new.read(path) or b"")
    regular = [path for path in replaced if LINK not in (old.mode(path), new.mode(path))]
    store.export(trees[1], regular, before)
    patched = []
    for path in regular:
        if disk.blob(path) == new.blob(path):
            shutil.copyfile(root / path, ready / path)
        elif _patch(path, before, ready, root):
            patched.append(path)
    result = store.files(store.rehashed(trees[2], patched, ready))
    if wrong := [path for path in patched if result.blob(path) != new.blob(path)]:
        raise _unmergeable(wrong)
    for path in regular:
        mode = stat.S_IMODE((root / path).stat().st_mode)
        if (executable := _new_executable_bit(path, old, new)) is not None:
            mode = mode | (mode & 0o444) >> 2 if executable else mode & ~0o111
        (ready / path).chmod(mode)
    for path in paths:
        placing.sync(ready / path)
    return ready


def _patch(path: str, before: Path, ready: Path, root: Path) -> bool:
    """Merge into the new file what the user's file has beyond git's version. Returns whether there was any."""
    versions = (before / path, ready / path, root / path)
    if max(version.stat().st_size for version in versions) > MERGE_LIMIT:
        if filecmp.cmp(before / path, root / path, shallow=False):
            return False
        raise ApplyError(f"a git filter hides part of {path}, which is too large to merge (over 64 MiB)")
    old, new, disk = (version.read_bytes() for version in versions)
    if (content := merged(old, new, disk)) is None:
        raise _unmergeable([path])
    if content != new:
        (ready / path).write_bytes(content)
    return content != new


def _unmergeable(paths: list[str]) -> ApplyError:
    return ApplyError(
        f"the change cannot be merged safely with the lines of {listed(paths)} that a git filter hides or rewrites; "
        "make that edit by hand"
    )


def _drop_empty_folders(root: Path, files: Sequence[FileChange]) -> None:
    for file in (file for file in files if file.deleted):
        folders = placing.folders_above(root, file.path)
        for folder in () if any(map(os.path.islink, folders)) else reversed(folders):
            with contextlib.suppress(OSError):
                if folder != Path.cwd():
                    folder.rmdir()
