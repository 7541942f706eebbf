"""Snapshots of a working folder, the user's or a copy, as git trees."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from truegreen.core import size_limits
from truegreen.core.errors import GitError
from truegreen.workspace.git import Repo, as_line, as_names, nul_joined
from truegreen.workspace.tree_store import TreeStore
from truegreen.workspace.trees import EXECUTABLE, REGULAR

CACHES = (
    "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".coverage", ".DS_Store",
    ".eslintcache", ".nyc_output", "*.tsbuildinfo", "*.truegreen-part",
)  # fmt: skip
# These are never part of a change, even in a project that forgot to ignore them.
_UNTRACKED = ["--others", "--exclude-standard", *(f"--exclude={name}" for name in (*CACHES, "node_modules", ".venv"))]
_CONVERTED = ":(exclude,attr:!filter !ident !working-tree-encoding !eol !text !crlf)"
_FILTERED = ":(exclude,attr:!filter)"


class Store(TreeStore):
    """Adds snapshots to the trees of one repository. With `flatten`, a submodule's files count as the project's own."""

    def __init__(self, repo: Repo, folder: Path, *, flatten: bool = True, env: Mapping[str, str] | None = None) -> None:
        super().__init__(repo, folder, env)
        self.apply_lock = folder / "apply.lock"  # held while the checkout is written
        self._flatten = flatten
        self._working_tree = ""  # the last result of `working_tree`, whose index is kept
        self._working_index = folder / f"index-{os.urandom(8).hex()}"
        self._converted: tuple[list[str], set[str]] | None = None
        self._large: list[str] | None = None  # the user's large untracked files, once they have been looked for
        self.sparse: set[str] = set()  # the files that `working_tree` found a sparse checkout to keep off the disk

    def close(self) -> None:
        super().close()
        self._working_index.unlink(missing_ok=True)

    def tree_of(self, commit: str) -> str:
        if not (self._flatten and (self.repo.root / ".gitmodules").exists()):
            return self._objects.read(f"{commit}^{{tree}}")[0]
        with self.scratch_index() as index:
            self.git("read-tree", commit, index=index)
            self._expand_index(index)
            return self._write(index)

    def rehashed(self, tree: str, paths: Sequence[str], work: Path) -> str:
        """`tree` with these files read from the folder `work`, through git's filters."""
        if not paths:
            return tree
        with self.scratch_index() as index:
            self.git("read-tree", tree, index=index)
            self._add(paths, work, index)
            return self._write(index)

    def modes_on_disk(self, tree: str) -> dict[str, tuple[str, str]]:
        """The mode on disk, and the blob, of each file in `tree` whose mode git overlooks under core.fileMode=false."""
        found = {}
        for line in as_names(self.git("ls-tree", "-r", "-z", tree)) if self.conversions.ignores_modes else ():
            info, _, path = line.partition("\t")
            mode, _, blob = info.split()
            with contextlib.suppress(OSError):
                status = os.lstat(os.path.join(self.repo.root, path))
                actual = EXECUTABLE if status.st_mode & stat.S_IXUSR else REGULAR
                if stat.S_ISREG(status.st_mode) and mode in (REGULAR, EXECUTABLE) and mode != actual:
                    found[path] = actual, blob
        return found

    def converted(self, index: Path) -> tuple[list[str], set[str]]:
        """The files that git may convert, and those of them that a filter may. The first `index` gives the answer."""

        def listed(*pathspecs: str) -> list[str]:
            return as_names(self.git("ls-files", "-z", "--", *pathspecs, index=index))

        if self._converted is None:
            paths = listed() if self.conversions.autocrlf else listed(_CONVERTED)
            self._converted = paths, set(listed(_FILTERED) if paths and self.conversions.filters else ())
        return self._converted

    def run_start(self) -> str:
        """The working tree as a run starts from it: with the modes on disk, and without large untracked files."""
        tree = self.without_large(self.working_tree())
        return self.with_entries(tree, self.modes_on_disk(tree))

    def large_untracked(self) -> list[str]:
        """The user's untracked files that are too large for a snapshot."""
        if self._large is not None:
            return self._large
        with self._users_index(self.repo.git_dir / "index") as index:
            sizes = _sizes(self.repo.root, self._untracked(self.repo.root, index))
        return [path for path, size in sizes.items() if size > size_limits.FILE_LIMIT]

    def without_large(self, tree: str) -> str:
        """`tree` without the placeholders for the user's large untracked files. Copies get those as ignored files."""
        files = self.files(tree)
        return self.with_entries(
            tree, {path: None for path in self._large or () if files.blob(path) == self._placeholder}
        )

    @cached_property
    def _placeholder(self) -> str:
        return as_line(self.git("hash-object", "-w", "--stdin", stdin=size_limits.PLACEHOLDER))

    def staged(self) -> str:
        # `git commit -a` stages into an index of its own, and names it for its hooks.
        with self._users_index(Path(os.environ.get("GIT_INDEX_FILE") or self.repo.git_dir / "index")) as index:
            return self._write(index)

    def working_tree(self) -> str:
        """The user's files as they are now, with untracked ones. A large untracked file has a placeholder."""
        root = self.repo.root
        with self._users_index(self.repo.git_dir / "index") as index:
            self._expand_index(index)
            self.git("add", "--update", index=index)
            sizes = _sizes(root, self._untracked(root, index))
            self._large = [path for path, size in sizes.items() if size > size_limits.FILE_LIMIT]
            self._add([path for path, size in sizes.items() if size <= size_limits.FILE_LIMIT], root, index)
            self._add_placeholders(self._large, index)
            self._working_tree = self._write(index)
            index.replace(self._working_index)
            return self._working_tree

    def differs_from_working_tree(self, tree: str) -> bool:
        """False if the user's files are still those of `tree`. This is quick if `working_tree` last gave that."""
        if tree != self._working_tree:
            return True
        edited = self.git("diff-files", "--name-only", "--ignore-submodules", index=self._working_index)
        return bool(edited) or any(self._untracked(self.repo.root, self._working_index))

    def entries(self, tree: str) -> bytes:
        """Each file of `tree` as its mode, other fields, a tab and its path, between NULs."""
        if tree == self._working_tree:
            return b"\0" + self.git("ls-files", "-z", "--stage", index=self._working_index)
        return b"\0" + self.git("ls-tree", "-r", "-z", tree)

    def ignored(self, tree: str) -> list[str]:
        """The user's files and folders that are not in `tree` because they are ignored, or large and untracked."""
        with self.scratch_index() as index:
            if tree == self._working_tree:
                copy_index(self._working_index, index)
            else:
                self.git("read-tree", tree, index=index)
            names = as_names(self.git("ls-files", "-z", "--ignored", "--directory", *_UNTRACKED, index=index))
            if self._large is None:
                sizes = _sizes(self.repo.root, self._untracked(self.repo.root, index))
                self._large = [path for path, size in sizes.items() if size > size_limits.FILE_LIMIT]
        names += [path for path in self._large if self.files(tree).blob(path) in (None, self._placeholder)]
        outermost: list[str] = []
        for name in sorted(names):
            if not (outermost and outermost[-1].endswith("/") and name.startswith(outermost[-1])):
                outermost.append(name)
        return [name.removesuffix("/") for name in outermost]

    def snapshot(self, work: Path, index: Path, skip: Callable[[str], bool] = lambda path: False) -> str:
        """The files of the copy at `work`: those in `index`, and new ones that are neither ignored nor skipped.

        What is past the limits on a change's size is not read, and has a placeholder.
        """
        raw = as_names(self.git("diff-files", "-z", "--ignore-submodules", index=index, work=work))
        touched = {path: info.split() for info, path in zip(raw[::2], raw[1::2], strict=True)}
        earlier = {path: self._objects.size(info[2]) for path, info in touched.items()}
        deleted = [path for path, info in touched.items() if info[4] == "D"]
        sizes = _sizes(work, touched.keys() - deleted)
        # A file that was large already may be edited, or moved.
        grown = [path for path, size in sizes.items() if size > max(size_limits.FILE_LIMIT, 2 * earlier[path])]
        if touched:
            excluded = (f":(exclude,literal){path}" for path in grown)
            self.git("add", "--update", "--", *excluded, index=index, work=work)
        new = [path for path in self._untracked(work, index) if not skip(path)]
        crowded = size_limits.crowded_folders(new, len(deleted))
        sizes = _sizes(work, set(new).difference(*crowded.values()))
        moved = {earlier[path] for path in deleted}
        large = size_limits.too_large({path: size for path, size in sizes.items() if size not in moved})
        self._add(sorted(sizes.keys() - large), work, index)
        self._add_placeholders([*grown, *large, *(folder + size_limits.PLACEHOLDER_NAME for folder in crowded)], index)
        return self._write(index)

    def _add_placeholders(self, paths: Sequence[str], index: Path) -> None:
        if paths:
            self._set_entries(index, dict.fromkeys(paths, (REGULAR, self._placeholder)), len(self._placeholder))

    def _add(self, paths: Sequence[str], work: Path, index: Path) -> None:
        if paths:
            args = ("update-index", "-z", "--add", "--remove", "--replace", "--stdin")
            self.git(*args, index=index, work=work, stdin=nul_joined(list(paths)))

    @contextlib.contextmanager
    def _users_index(self, original: Path) -> Iterator[Path]:
        with self.scratch_index() as index:
            with contextlib.suppress(FileNotFoundError):
                copy_index(original, index)
            yield index

    def _untracked(self, work: Path, index: Path | None) -> Iterator[str]:
        for name in as_names(self.git("ls-files", "-z", *_UNTRACKED, index=index, work=work)):
            if not name.endswith("/"):
                yield name
            elif self._flatten and not _is_linked_worktree(
                work / name
            ):  # git names a nested repository and does not look inside
                yield from (name + inner for inner in self._untracked(work / name, None))

    def _expand_index(self, index: Path) -> None:
        """Make an index complete: clear the flags that hide edits, and add submodules' files."""
        entries = as_names(self.git("ls-files", "-z", "--stage", "-v", index=index))
        special = [entry.split("\t", 1) for entry in entries if not entry.startswith(("H 100", "H 120"))]
        root = self.repo.root
        hidden = [path for info, path in special if info[0] == "h" or (info[0] in "Ss" and (root / path).exists())]
        self.sparse = {path for info, path in special if info[0] in "Ss"}.difference(hidden)
        for flag in ("--no-assume-unchanged", "--no-skip-worktree") if hidden else ():
            self.git("update-index", "-z", flag, "--stdin", index=index, stdin=nul_joined(hidden))
        links = [(info.split()[2], path) for info, path in special if info[2:].startswith("160000")]
        links = [(commit, path) for commit, path in links if self._flatten and (root / path / ".git").exists()]
        for commit, path in links:
            self._add_alternate(Repo.find(root / path).common_dir / "objects")
            grafts = [f"0 {'0' * len(commit)}\t{path}"]
            with contextlib.suppress(GitError):  # a commit that was never fetched: its files count as new
                inside = as_names(self.git("ls-tree", "-r", "-z", commit))
                grafts += [entry.replace("\t", f"\t{path}/", 1) for entry in inside]
            self.git("update-index", "-z", "--index-info", index=index, stdin=nul_joined(grafts))
        if links:
            self._expand_index(index)


def _is_linked_worktree(folder: Path) -> bool:
    """Agent programs keep worktrees inside the checkout. Each is a project of its own."""
    if not (link := folder / ".git").is_file():
        return False
    return (folder / as_line(link.read_bytes()).removeprefix("gitdir: ") / "commondir").is_file()


def _sizes(root: Path, paths: Iterable[str]) -> dict[str, int]:
    """Return the files' sizes, leaving out files that no longer exist."""
    sizes = {}
    for path in paths:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            sizes[path] = os.lstat(f"{root}/{path}").st_size
    return sizes


def copy_index(source: Path, target: Path) -> None:
    """Copy an index with its modification time, which git uses to decide which entries to check again."""
    status = source.stat()
    target.write_bytes(source.read_bytes())
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
