"""A private copy of the project. It is kept between runs, since changing a checkout is far cheaper than making one."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec

from truegreen.errors import GitError
from truegreen.wire import pack, unpack
from truegreen.workspace.disk import remove, write_whole
from truegreen.workspace.git import as_names
from truegreen.workspace.history import copy_objects
from truegreen.workspace.ignored import Carrier, is_build_folder
from truegreen.workspace.plain import make_plain
from truegreen.workspace.store import Store, copy_index


class _Claim(msgspec.Struct):
    """Says that the copy holds work which no record has yet, and where to save it."""

    tree: str
    patch: str
    carried: list[str]


class Copy:
    """The copy in the folder `slot`. The caller holds the slot's lock."""

    def __init__(self, store: Store, slot: Path) -> None:
        self._store = store
        self._index = slot / "index"
        self._claim = slot / "claim.json"
        self._carried: Sequence[str] = ()
        self.root = slot / "tree" / (store.repo.root.name or "project")
        self._pack = slot / "pack"
        self.private = slot / "private"
        self.cache = slot / "cache"
        self.doorway = slot / "doorway"  # holds the socket that leads out of a closed network
        self.shared: Sequence[Path] = ()  # the user's ignored files and folders that it links to
        slot.mkdir(parents=True, exist_ok=True)
        (slot / "index.lock").unlink(missing_ok=True)  # left by a run that was killed

    def show(
        self, tree: str, *, commit: str, carried: Sequence[str], hidden: Sequence[Path] = (), alone: bool = False
    ) -> None:
        """Make the copy hold exactly `tree` and the `carried` ignored paths, with `commit` as its HEAD.

        Nothing under `hidden` is carried. If `alone`, its repository has the objects of `commit` and borrows none.
        """
        self.rescue()
        try:
            self._check_out(tree)
        except (GitError, PermissionError):  # whatever ran here last left it in a state that git cannot mend
            remove(self.root)
            remove(self._index)
            self._check_out(tree)
        self._carried = carried
        carrier = Carrier(self._store.repo.root, self.root, hidden)
        carrier.carry(carried)
        self.shared = carrier.shared
        self._make_repository(commit, alone)

    def scratch(self, name: str) -> Path:
        """An empty folder beside the copy."""
        folder = self.private / name
        remove(folder)
        folder.mkdir(parents=True)
        return folder

    def snapshot(self) -> str:
        self._make_root()
        make_plain(self.root)
        try:
            return self._snapshot()
        except GitError:
            make_plain(self.root, thorough=True)
            return self._snapshot()

    def _snapshot(self) -> str:
        exact, inside = set(self._carried), tuple(f"{path}/" for path in self._carried)
        return self._store.snapshot(self.root, self._index, lambda path: path in exact or path.startswith(inside))

    def claim(self, tree: str, patch: Path) -> None:
        """From now until `release`, save what differs from `tree` to `patch` before the copy is reused."""
        write_whole(self._claim, pack(_Claim(tree, str(patch), list(self._carried))))

    def release(self) -> None:
        """The work in the copy is on record."""
        self._claim.unlink(missing_ok=True)

    def rescue(self) -> None:
        """Save the work of an agent that was interrupted."""
        try:
            claim = unpack(self._claim.read_bytes(), _Claim)
        except (FileNotFoundError, ValueError, msgspec.MsgspecError):  # a torn claim must not stop every later run
            self.release()
            return
        self._carried = claim.carried
        if self.root.is_dir() and Path(claim.patch).parent.is_dir():
            try:
                tree = self.snapshot()
            except GitError:  # its index is torn
                remove(self._index)
                self._store.git("read-tree", claim.tree, index=self._index)
                tree = self.snapshot()
            if patch := self._store.patch(claim.tree, tree):
                write_whole(Path(claim.patch), patch)
        self.release()

    def _make_root(self) -> None:
        for folder in (self.root.parent, self.root, self.private):
            if folder.is_symlink() or not folder.is_dir():
                remove(folder)
                folder.mkdir(parents=True)
            elif not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
                folder.chmod(0o700)

    def _check_out(self, tree: str) -> None:
        self._make_root()
        for stray in self.root.parent.iterdir():  # a conftest.py or node_modules above the project would be found
            if stray != self.root:
                remove(stray)
        remove(self.root / ".git")
        self._store.git("read-tree", "--reset", "-u", tree, index=self._index, work=self.root)
        for name in as_names(
            self._store.git("ls-files", "-z", "--others", "--directory", index=self._index, work=self.root)
        ):
            if not is_build_folder(self.root / name):
                remove(self.root / name)

    def _make_repository(self, commit: str, alone: bool) -> None:
        """A repository of the copy's own, with one branch. It can change nothing of the user's."""
        folder = self.root / ".git"
        for name in ("refs/heads", "objects/info", "info"):
            (folder / name).mkdir(parents=True)
        (folder / "HEAD").write_text("ref: refs/heads/main\n")
        (folder / "refs/heads/main").write_text(f"{commit}\n")
        object_format = "[extensions]\n\tobjectformat = sha256\n" if len(commit) == 64 else ""
        (folder / "config").write_text(
            f"[core]\n\trepositoryformatversion = 1\n\tbare = false\n[gc]\n\tauto = 0\n{object_format}"
            "[user]\n\tname = agent\n\temail = agent@localhost\n[commit]\n\tgpgsign = false\n"
        )
        copy_index(self._index, folder / "index")
        if alone:
            copy_objects(self._store, commit, self._pack, folder / "objects")
            self._store.git("read-tree", "--reset", commit, index=folder / "index", work=self.root)
        else:
            (folder / "objects/info/alternates").write_bytes(os.fsencode(self._store.objects_dir) + b"\n")
        for name in () if alone else ("shallow", "info/exclude"):
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(self._store.repo.common_dir / name, folder / name)
        with (folder / "info/exclude").open("ab") as exclude:  # `name/` in .gitignore does not match our links
            exclude.writelines(b"\n/" + os.fsencode(path) for path in self._carried)
