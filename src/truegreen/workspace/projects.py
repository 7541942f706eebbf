"""All that truegreen keeps for one repository: its snapshots, and a pool of copies."""

from __future__ import annotations

import contextlib
import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from truegreen.core.errors import GitError, TruegreenError, UsageError
from truegreen.workspace.disk import copies_home, locked, project_home, remove, state_home
from truegreen.workspace.disk_space import reporting_full_disk
from truegreen.workspace.git import Repo
from truegreen.workspace.process import marker
from truegreen.workspace.store import Store

if TYPE_CHECKING:
    from truegreen.workspace.copies import Copy


def _slots_of(home: Path) -> Path:
    """The folder of a project's copies."""
    return copies_home() / "projects" / home.name / "copies"


def _make_private(folder: Path) -> None:
    """Make a folder private to this user. Copies hold `.env` files, and another user could have created it first."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder != state_home() and folder.lstat().st_uid != os.geteuid():
        raise UsageError(f"{folder} belongs to another user; set TRUEGREEN_HOME to a path with no space in it")


class Workspace:
    """One repository's snapshots and copies, open for one command. Acquired copies stay locked until it closes."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.home = project_home(repo.root)
        self._slots = _slots_of(self.home)
        folders = dict.fromkeys((state_home(), copies_home()))
        for folder in (folder for folder in folders if (folder / "projects").is_relative_to(repo.root)):
            raise UsageError(f"truegreen's state folder {folder} is inside the repository; set TRUEGREEN_HOME")
        with contextlib.ExitStack() as stack:
            stack.enter_context(reporting_full_disk(self.home))
            for folder in folders:
                _make_private(folder)
            if not self.home.exists():
                _remove_orphans()
            stack.enter_context(locked(self.home.with_suffix(".lock"), shared=True, wait=True))
            self.store = Store(repo, self.home, env=marker())
            stack.callback(self.store.close)
            origin = self.home / "origin"
            if not origin.exists() or origin.read_bytes() != os.fsencode(repo.root):
                origin.write_bytes(os.fsencode(repo.root))
            self._stack = stack.pop_all()

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, at: TracebackType | None) -> None:
        if isinstance(error, GitError) and _drop_empty_objects(self.store):
            error.add_note("a crash had emptied part of a snapshot, which is now removed; start a new run")
        self._stack.__exit__(kind, error, at)

    def on_close(self, action: Callable[[], None]) -> None:
        self._stack.callback(action)

    def acquire_copy(self, purpose: str) -> Copy:
        """Lock and return a free copy. Each `purpose` has its own pool."""
        from truegreen.workspace.copies import Copy  # slow to import, and a prompt's snapshot needs no copy

        for number in itertools.count(1):
            slot = self._slots / f"{purpose}-{number}"
            with contextlib.ExitStack() as trial:
                if trial.enter_context(locked(slot / "lock")):
                    self._stack.push(trial.pop_all())
                    return Copy(self.store, slot)
        raise AssertionError


def _drop_empty_objects(store: Store) -> bool:
    """Delete empty objects left by a power cut. Git never rewrites an existing object, so later runs would fail."""
    dropped = False
    for path in store.objects_dir.glob("??/*"):
        with contextlib.suppress(OSError):
            if not path.name.startswith("tmp_") and not path.stat().st_size:
                path.unlink()
                dropped = True
    return dropped


def _drop_unfinished_objects(home: Path) -> None:
    """Delete the temporary objects that git leaves when it is killed or the disk is full."""
    for path in (*home.glob("objects/tmp_*"), *home.glob("objects/*/tmp_*")):
        remove(path)


def homes() -> Iterator[tuple[Path, Path]]:
    """Each repository that has state, and the folder of that state."""
    for origin in sorted(state_home().glob("projects/*/origin")):
        yield Path(os.fsdecode(origin.read_bytes())), origin.parent


def _remove_orphans() -> None:
    """Remove the copies of repositories that no longer exist, such as a harness's temporary ones."""
    with contextlib.suppress(OSError):  # another command may be doing the same
        names = (path.parent.name for path in copies_home().glob("projects/*/copies"))
        copied = (state_home() / "projects" / name / "origin" for name in names)
        gone = (root for origin in copied if not (root := Path(os.fsdecode(origin.read_bytes()))).exists())
        for root in itertools.islice(gone, 2):
            clear(root, snapshots=False)


def clear(root: Path, *, snapshots: bool) -> bool:
    """Remove a repository's copies, saving interrupted work first; its snapshots too if asked. False if in use."""
    from truegreen.workspace.copies import Copy

    home = project_home(root)
    with locked(home.with_suffix(".lock")) as held:
        if not held:
            return False
        pools = dict.fromkeys((home / "copies", _slots_of(home)))  # earlier versions kept all copies with the state
        for slot in (slot for pool in pools for slot in pool.glob("*")):  # these first, because saving needs free space
            if not (slot / "claim.json").exists():
                remove(slot)
        _drop_unfinished_objects(home)
        for unsaved in (path for pool in pools for path in pool.glob("*/claim.json")):
            try:
                with contextlib.closing(Store(Repo.find(root), home)) as store:
                    Copy(store, unsaved.parent).save_interrupted_work()
            except (TruegreenError, OSError):
                _drop_unfinished_objects(home)
                if not snapshots:
                    return False  # the repository is gone or the disk is full, so the copy is all there is of that work
        for path in [*pools, home] if snapshots else [*pools, home / "results", *home.glob("index-*")]:
            remove(path)
        if copies_home() != state_home():
            with contextlib.suppress(OSError):  # it ends at the first folder that holds something
                for folder in _slots_of(home).parents[:3]:
                    folder.rmdir()
    return True
