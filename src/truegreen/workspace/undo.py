"""Saves the files that applying a change overwrites, and puts them back."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
import stat
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from truegreen.core.change import FileChange
from truegreen.core.errors import ApplyError, explain
from truegreen.core.serialization import pack, unpack
from truegreen.core.text import count, listed
from truegreen.workspace import placing
from truegreen.workspace.disk import part_of, write_whole
from truegreen.workspace.disk_space import DiskFullError, reporting_full_disk
from truegreen.workspace.store import Store

MANIFEST = "manifest.json"


class Version(msgspec.Struct, frozen=True):
    """A file's SHA-256 and permissions, or a link's target."""

    digest: str = ""
    mode: int = 0
    link: str = ""


class Entry(msgspec.Struct, frozen=True):
    """One path before and after applying. None means that no file is there."""

    path: str
    before: Version | None
    after: Version | None


class Manifest(msgspec.Struct, frozen=True):
    entries: list[Entry]
    folders: list[tuple[str, int | None]]  # those above the entries, with their earlier permissions; None if new
    undone: bool = False


def read_manifest(backup: Path) -> Manifest:
    try:
        return unpack((backup / MANIFEST).read_bytes(), Manifest)
    except (ValueError, msgspec.MsgspecError) as error:
        raise ApplyError(f"{backup / MANIFEST} is damaged ({error}); the saved files are beside it") from None


def save_originals(backup: Path, root: Path, due: Sequence[FileChange], ready: Path) -> None:
    """Save what the files in `ready` are about to replace. What an earlier call saved is kept while it is applied."""
    entries: dict[str, Entry] = {}
    folders: dict[str, int | None] = {}
    with contextlib.suppress(FileNotFoundError, ApplyError):
        if not (earlier := read_manifest(backup)).undone:
            rewritten = {file.path for file in due}
            kept = (e for e in earlier.entries if e.path not in rewritten or _version(root, e.path) == e.after)
            entries, folders = {entry.path: entry for entry in kept}, dict(earlier.folders)
    with reporting_full_disk(backup):
        backup.mkdir(mode=0o700, parents=True, exist_ok=True)
        for file in due:
            before = entries[file.path].before if file.path in entries else _save(backup, root, file.path)
            entries[file.path] = Entry(file.path, before, None if file.deleted else _version(ready, file.path))
            for folder in placing.folders_above(root, file.path):
                mode = stat.S_IMODE(folder.stat().st_mode) if folder.is_dir() and not folder.is_symlink() else None
                folders.setdefault(str(folder.relative_to(root)), mode)
        write_whole(backup / MANIFEST, pack(Manifest(list(entries.values()), sorted(folders.items()))))


def undo_change(store: Store, backup: Path, starting: Callable[[], None]) -> list[str]:
    """Put back the files saved in `backup`, and return their paths. `starting` is called before the first write.

    Nothing is written if any of them was edited after the change. A second call finishes one that was killed.
    """
    root = store.repo.root
    with placing.writing_checkout(store):
        manifest = read_manifest(backup)
        seen = {entry.path: placing.stamp(root / entry.path) for entry in manifest.entries}
        now = {path: _version(root, path) for path in seen}
        entries = [entry for entry in manifest.entries if now[entry.path] != entry.before]
        due = [FileChange(entry.path, added=not now[entry.path], deleted=not entry.before) for entry in entries]
        leaving = {root / file.path for file in due if file.deleted}
        blocked = {file.path for file in due if placing.obstructed(root, file, leaving)}
        _refuse_edited([entry for entry in entries if now[entry.path] != entry.after or entry.path in blocked], backup)
        placed: list[FileChange] = []
        try:
            placing.require_writable(root, due)
            with reporting_full_disk(root), placing.staging(root) as ready:
                for entry in entries:
                    if entry.before:
                        _restore(backup, entry.before, ready / entry.path)
                starting()
                placing.place_all(root, ready, due, seen, placed)
            _restore_folders(root, manifest.folders)
        except (ApplyError, DiskFullError, OSError) as error:
            state = f"only {len(placed)} of {count(len(due), 'file')} are back" if placed else "nothing was undone"
            raise ApplyError(f"{explain(error)}, so {state}") from error
        write_whole(backup / MANIFEST, pack(replace(manifest, undone=True)))
        return sorted(seen)


def _refuse_edited(edited: Sequence[Entry], backup: Path) -> None:
    if edited:
        saved = [f"{e.path} is saved as {backup / e.before.digest}" for e in edited if e.before and e.before.digest]
        advice = f". The earlier {listed(saved, most=3)}" if saved else ""
        names = listed([entry.path for entry in edited])
        raise ApplyError(
            f"you have edited {names} since the change was applied, so nothing was undone; "
            f"take those edits out and try again{advice}"
        )


def _version(root: Path, path: str) -> Version | None:
    if not placing.is_plain(root, path):
        return None
    if (root / path).is_symlink():
        return Version(link=os.readlink(root / path))
    with (root / path).open("rb") as file:
        return Version(hashlib.file_digest(file, "sha256").hexdigest(), stat.S_IMODE(os.fstat(file.fileno()).st_mode))


def _save(backup: Path, root: Path, path: str) -> Version | None:
    version = _version(root, path)
    if version and version.digest:
        part = part_of(backup / "file")
        try:
            shutil.copyfile(root / path, part)
            placing.sync(part)
            part.replace(backup / version.digest)
        finally:
            part.unlink(missing_ok=True)
    return version


def _restore(backup: Path, version: Version, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if version.link:
        target.symlink_to(version.link)
        return
    shutil.copyfile(backup / version.digest, target)
    if (copy := _version(target.parent, target.name)) is None or copy.digest != version.digest:
        raise ApplyError(f"the saved file {backup / version.digest} is damaged")
    placing.sync(target)
    target.chmod(version.mode)


def _restore_folders(root: Path, folders: Sequence[tuple[str, int | None]]) -> None:
    """Remove the empty folders that the change made, and drop permissions that the others did not have before."""
    for name, mode in reversed(folders):
        folder = root / name
        if any(map(os.path.islink, (*placing.folders_above(root, name), folder))) or not folder.is_dir():
            continue
        with contextlib.suppress(OSError):
            if mode is not None:
                folder.chmod(folder.stat().st_mode & mode)
            elif folder != Path.cwd():
                folder.rmdir()
