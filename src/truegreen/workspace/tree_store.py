"""Reads, compares and builds git trees.

Every command here reads the user's repository, so that its ignore rules, line endings and filters apply, but writes
only to a private index and a private object folder. The git folder inside an agent's copy is never consulted.
"""

from __future__ import annotations

import contextlib
import errno
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from truegreen.core import size_limits
from truegreen.core.change import SIZE_LIMIT, Change, Edits, FileChange
from truegreen.core.errors import GitError
from truegreen.workspace.disk_space import DiskFullError, require_space
from truegreen.workspace.filters import Conversions, read_conversions
from truegreen.workspace.git import Repo, as_line, as_names, git, nul_joined
from truegreen.workspace.trees import EXECUTABLE, LINK, REGULAR, Objects, TreeFiles

_CHECKOUTS = ("read-tree", "checkout-index", "restore")
IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "truegreen"), ("EMAIL", "truegreen@localhost"))
}


class TreeStore:
    """The trees of one repository, and those made from them, which are kept in `folder`."""

    def __init__(self, repo: Repo, folder: Path, env: Mapping[str, str] | None = None) -> None:
        self.repo = repo
        self.objects_dir = folder / "objects"
        self._folder = folder
        self._differences: dict[tuple[str, str], list[str]] = {}
        (self.objects_dir / "info").mkdir(parents=True, exist_ok=True)
        self._add_alternate(repo.common_dir / "objects")
        self._env = {"GIT_DIR": str(repo.git_dir), "GIT_OBJECT_DIRECTORY": str(self.objects_dir), **(env or {})}
        self._objects = Objects(repo.root, {**self._env, "GIT_WORK_TREE": str(repo.root)})

    def close(self) -> None:
        self._objects.close()

    def git(
        self,
        *args: str,
        index: Path | None = None,
        work: Path | None = None,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        settings: Sequence[str] = (),
    ) -> bytes:
        work = work or self.repo.root
        places = {"GIT_WORK_TREE": str(work), "GIT_INDEX_FILE": str(index or self._folder / "no-index")}
        settings = settings if work == self.repo.root else [*self._copy_settings, *settings]
        try:
            return git(*args, cwd=work, env={**self._env, **places, **(env or {})}, stdin=stdin, settings=settings)
        except GitError as error:
            # Git may not name the cause, and it may have freed the space again by deleting what it began.
            if args[0] in _CHECKOUTS:
                require_space(work)
            require_space(self._folder)
            if os.strerror(errno.ENOSPC) in str(error):
                raise DiskFullError(work if args[0] in _CHECKOUTS else self._folder) from error
            raise

    @cached_property
    def conversions(self) -> Conversions:
        return read_conversions(self.repo)

    @cached_property
    def _copy_settings(self) -> list[str]:
        """Modes and links count in a copy, whatever the checkout's file system can hold."""
        has_modes = not (self.objects_dir / "info" / "alternates").stat().st_mode & 0o100
        return [*self.conversions.filters, *(["core.fileMode=true", "core.symlinks=true"] if has_modes else [])]

    def find_commit(self, ref: str) -> str:
        """The same as `Repo.commit`, but a plain name is given to the running reader, which saves a git process."""
        if re.fullmatch(r"[\w./~^-]+", ref, re.ASCII):
            with contextlib.suppress(GitError):
                return self._objects.read(f"{ref}^{{commit}}")[0]
        return self.repo.commit(ref)

    def files(self, tree: str) -> TreeFiles:
        return TreeFiles(self._objects, tree)

    def change(self, base: str, head: str) -> Change:
        if base != head and (base, head) not in self._differences:
            args = ("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules", base, head)
            self._differences[base, head] = as_names(self.git(*args))
        fields = self._differences.get((base, head), [])
        files = [
            FileChange(path, added=status.endswith("A"), deleted=status.endswith("D"))
            for status, path in zip(fields[::2], fields[1::2], strict=True)
        ]
        return Change(self.files(base), self.files(head), files)

    def patch(self, base: str, head: str) -> bytes:
        """The change as `git apply` takes it, without what is past the limits on its size."""
        if excess := size_limits.excess_of(self.change(base, head)).paths:
            old = self.files(base)
            head = self.with_entries(head, {path: old.entry(path) for path in excess})
        args = ("diff-tree", "-r", "-p", "-M", "--binary", "--no-ext-diff", "--no-textconv", base, head)
        change = self.change(base, head)
        sides = (change.base, change.head)
        large = [f.path for f in change.files if any((side.size(f.path) or 0) > SIZE_LIMIT for side in sides)]
        if not large:
            return self.git(*args)
        # Comparing by lines takes git many times a file's size in memory, so a large file gets a binary patch.
        with self.scratch_index() as attributes:
            patterns = (re.sub(rb"[^\w/.-]", b"?", os.fsencode(path)) for path in large)
            attributes.write_bytes(b"".join(b"/" + pattern + b" -diff\n" for pattern in patterns))
            return self.git(*args, settings=[f"core.attributesFile={attributes}"])

    def commit(self, tree: str, parent: str | None) -> str:
        """A commit that holds `tree`: `parent` itself, or one on top of it."""
        if parent and self._objects.read(f"{parent}^{{tree}}")[0] == tree:
            return parent
        parents = ["-p", parent] if parent else []
        return as_line(self.git("commit-tree", "--no-gpg-sign", "-m", "Work so far", *parents, tree, env=IDENTITY))

    def edited(self, tree: str, edits: Edits, *, modes_from: str | None = None) -> str:
        """`tree` with some files replaced. A file keeps its mode in `modes_from`, or else in `tree`."""
        sources = [self.files(source) for source in (modes_from, tree) if source]
        entries: dict[str, tuple[str, str] | None] = dict.fromkeys(edits)
        written = {path: content for path, content in edits.items() if content is not None}
        known = {
            path: blob
            for path, content in written.items()
            if (blob := next((source.blob(path) for source in sources if source.read(path) == content), None))
        }
        new = {path: content for path, content in written.items() if path not in known}
        for path, blob in (*known.items(), *zip(new, self._write_blobs(list(new.values())), strict=True)):
            modes = (source.mode(path) for source in sources)
            entries[path] = next((mode for mode in modes if mode in (REGULAR, EXECUTABLE, LINK)), REGULAR), blob
        return self.with_entries(tree, entries)

    def _write_blobs(self, contents: Sequence[bytes]) -> list[str]:
        """Store each as it is, and return their ids. One git process writes them all."""
        if len(contents) < 2:
            return [as_line(self.git("hash-object", "-w", "--stdin", stdin=content)) for content in contents]
        with contextlib.ExitStack() as stack:
            files = [stack.enter_context(self.scratch_index()) for _ in contents]
            for file, content in zip(files, contents, strict=True):
                file.write_bytes(content)
            names = "".join(f"{file.name}\n" for file in files).encode()
            args = ("hash-object", "-w", "--no-filters", "--stdin-paths")
            return self.git(*args, work=self._folder, stdin=names).decode().split()

    def with_entries(self, tree: str, entries: Mapping[str, tuple[str, str] | None]) -> str:
        """`tree` with the given mode and blob at each path. None deletes the path."""
        if not entries:
            return tree
        with self.scratch_index() as index:
            self.git("read-tree", tree, index=index)
            self._set_entries(index, entries, len(tree))
            return self._write(index)

    def _set_entries(self, index: Path, entries: Mapping[str, tuple[str, str] | None], id_length: int) -> None:
        ordered = sorted(entries.items(), key=lambda item: item[1] is not None)  # deletions first
        lines = [f"{' '.join(entry or ('0', '0' * id_length))}\t{path}" for path, entry in ordered]
        self.git("update-index", "-z", "--index-info", index=index, stdin=nul_joined(lines))

    def export(self, tree: str, paths: Sequence[str], folder: Path) -> None:
        """Write some files of `tree` under `folder`, as git would check them out."""
        folder.mkdir(exist_ok=True)
        if paths:
            with self.scratch_index() as index:
                self.git("read-tree", tree, index=index)
                self.git("checkout-index", "-z", "--stdin", index=index, work=folder, stdin=nul_joined(list(paths)))

    @contextlib.contextmanager
    def scratch_index(self) -> Iterator[Path]:
        index = self._folder / f"index-{os.urandom(8).hex()}"
        try:
            yield index
        finally:
            index.unlink(missing_ok=True)

    def _write(self, index: Path) -> str:
        return as_line(self.git("write-tree", index=index))

    def _add_alternate(self, objects: Path) -> None:
        alternates = self.objects_dir / "info" / "alternates"
        line = os.fsencode(objects) + b"\n"
        with alternates.open("a+b") as file:
            file.seek(0)
            if line not in (lines := file.readlines()):
                # A full disk can leave half a line.
                file.truncate(sum(len(whole) for whole in lines if whole.endswith(b"\n")))
                file.write(line)
