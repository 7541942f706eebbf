"""A task's files, packed so that a machine which shares no disk with this one can run it."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from truegreen.batch.spec import TaskSpec
from truegreen.core.errors import UsageError
from truegreen.judge.heldout.gather import gather
from truegreen.judge.heldout.plan import HeldOutPlan
from truegreen.settings import reader
from truegreen.workspace.git import Repo, as_line, git
from truegreen.workspace.ignored import IgnoredFiles, is_dependency_folder
from truegreen.workspace.mirror import Mirror
from truegreen.workspace.store import Store
from truegreen.workspace.tree_store import IDENTITY


class Contents(Struct, frozen=True):
    """What a task's base and held-out paths hold now. It does not depend on where they are kept."""

    visible: str  # git trees
    held: str | None
    folder: str


class LocalFiles(Struct, frozen=True):
    """Paths that only a run on the client's own machine can use."""

    root: str
    dependencies: tuple[str, ...]  # ignored folders of installed packages, from the root
    held_out: tuple[str, ...]  # the originals of the held-out folders, for the sandbox to hide


class TaskBundle(Struct, frozen=True):
    git_bundle: bytes  # one commit: neither older history nor a later fix is included
    held_out: dict[str, bytes]
    folder: str
    max_cost: float  # one run's own budget
    local_files: LocalFiles | None


class Source:
    """A task's repository, read through a throwaway store so that nothing is written to it."""

    def __init__(self, task: TaskSpec, store: Store, scratch: Path) -> None:
        self._store, self._scratch, self._repo = store, scratch, store.repo
        self.commit = self._repo.commit(task.base)
        tree = store.tree_of(self.commit)
        own, _ = reader.load(store.files(tree), self._repo.folder)
        self._max_cost = task.max_cost or own.max_cost
        self._plan: HeldOutPlan = gather(store, tree, task.holdout or own.holdout)

    def contents(self) -> Contents:
        return Contents(self._plan.visible, self._plan.held.tree if self._plan.held else None, self._repo.folder)

    def bundle(self, *, local: bool) -> TaskBundle:
        held_out = {}
        if held := self._plan.held:
            files = self._store.files(held.tree)
            held_out = {path: files.read(path) or b"" for path in held.files}
        return TaskBundle(
            self._git_bundle(), held_out, self._repo.folder, self._max_cost, self._local_files() if local else None
        )

    def _git_bundle(self) -> bytes:
        bare = self._scratch / "bare"
        hashing = self._repo.ask("rev-parse", "--show-object-format")
        git("init", "-q", "--bare", "--template=", f"--object-format={hashing}", str(bare), cwd=self._scratch)
        env = {"GIT_DIR": str(bare), "GIT_OBJECT_DIRECTORY": str(self._store.objects_dir), **IDENTITY}
        commit = as_line(git("commit-tree", "--no-gpg-sign", "-m", "Base", self._plan.visible, cwd=bare, env=env))
        git("update-ref", "refs/heads/main", commit, cwd=bare, env=env)
        return git("bundle", "create", "-q", "-", "main", cwd=bare, env=env)

    def _local_files(self) -> LocalFiles:
        # Other ignored files are left out: build output may come from a later commit, which has the answer.
        ignored = (path.rstrip("/") for path in self._store.ignored(self._plan.whole))
        dependencies = tuple(path for path in ignored if is_dependency_folder(self._repo.root / path))
        return LocalFiles(str(self._repo.root), dependencies, self._plan.folders)


@contextlib.contextmanager
def open_source(task: TaskSpec) -> Iterator[Source]:
    repo = Repo.find(task.repo)
    with (
        tempfile.TemporaryDirectory(prefix="truegreen-bundle-") as scratch,
        contextlib.closing(Store(repo, Path(scratch))) as store,
    ):
        yield Source(task, store, Path(scratch))


def clone(bundle: TaskBundle, root: Path) -> None:
    """Make the task's repository at `root`, with the installed packages of the original if it is on this machine."""
    git_bundle = root.with_name("base.bundle")
    git_bundle.write_bytes(bundle.git_bundle)
    git("clone", "-q", "--template=", "--branch=main", "--origin=origin", str(git_bundle), str(root), cwd=root.parent)
    git("remote", "remove", "origin", cwd=root)
    git_bundle.unlink()
    if not (root / bundle.folder).is_dir():
        raise UsageError(f"the task's base has no folder {bundle.folder}")
    if (local_files := bundle.local_files) and local_files.dependencies:
        # With a limit of 0 each package is a link. That is safe, as commands run only in copies of this clone.
        files = IgnoredFiles(Path(local_files.root), limit=0, clonable=None, private=())
        mirror = Mirror(files, root, root.with_name("outside"), root.with_name("mirror"))
        mirror.update(files.plan(local_files.dependencies, {}, (), confined=True), lambda _: True)
        (root / ".git/info").mkdir(exist_ok=True)
        (root / ".git/info/exclude").write_bytes(b"".join(b"/%s\n" % os.fsencode(p) for p in local_files.dependencies))


def write_held_out(bundle: TaskBundle, folder: Path) -> list[str]:
    """Write the held-out files under `folder`, and return the run's `holdout` argument."""
    for path, content in bundle.held_out.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    # Naming the originals hides them from the agent. The bundle's files come last, so they win.
    return [*(bundle.local_files.held_out if bundle.local_files else ()), str(folder)] if bundle.held_out else []
