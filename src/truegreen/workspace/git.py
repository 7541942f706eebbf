"""Finds the user's repository and runs git on it, without ever writing to it."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from truegreen.core.errors import GitError, UsageError

# Git sets these for its own hooks. If kept, they would point our commands and the agent's at the user's index.
_LOCATION_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in (
        "DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "PREFIX", "NAMESPACE", "OBJECT_DIRECTORY",
        "ALTERNATE_OBJECT_DIRECTORIES", "QUARANTINE_PATH", "LITERAL_PATHSPECS", "GLOB_PATHSPECS", "ICASE_PATHSPECS",
    )
)  # fmt: skip

# Settings that would run the user's hooks, write beside the user's index, or hide a change from us.
_OVERRIDES = (
    f"core.hooksPath={os.devnull}", "core.fsmonitor=false", "core.splitIndex=false", "core.untrackedCache=false",
    "core.sparseCheckout=false", "index.sparse=false", "core.ignoreStat=false", "core.trustctime=true",
    "core.checkStat=default", "core.safecrlf=false", "submodule.recurse=false", "core.quotePath=false",
    # Packs are mapped in parts, which bounds git's memory.
    "core.packedGitWindowSize=16m", "core.packedGitLimit=128m",
)  # fmt: skip
GIT = ("git", "--no-replace-objects", *(part for setting in _OVERRIDES for part in ("-c", setting)))


def outside_git() -> dict[str, str]:
    """Return the user's environment without the variables that tie git to one repository."""
    return {name: value for name, value in os.environ.items() if name not in _LOCATION_VARIABLES}


def git(
    *args: str,
    cwd: Path,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    ok: int | range = 0,
    settings: Sequence[str] = (),
) -> bytes:
    """Git's output. Any exit status but 0 and `ok` raises GitError."""
    try:
        done = subprocess.run(
            [*GIT, *(part for setting in settings for part in ("-c", setting)), *args],
            cwd=cwd,
            env={**outside_git(), "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C", **(env or {})},
            input=stdin,
            capture_output=True,
        )
    except FileNotFoundError:
        missing = "git is not on PATH; install it" if cwd.is_dir() else f"the folder {cwd} does not exist"
        raise GitError(missing) from None
    if done.returncode not in (ok if isinstance(ok, range) else (0, ok)):
        lines = done.stderr.decode(errors="replace").strip().splitlines() or [f"exit status {done.returncode}"]
        cause = next((line for line in lines if line.startswith(("fatal:", "error:"))), lines[-1])
        raise GitError(f"git {args[0]} failed: {cause.removeprefix('fatal: ').removeprefix('error: ')}")
    return done.stdout


def as_line(output: bytes) -> str:
    return os.fsdecode(output).removesuffix("\n")


def as_names(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def nul_joined(names: list[str]) -> bytes:
    return b"".join(os.fsencode(name) + b"\0" for name in names)


class Repo(NamedTuple):
    root: Path
    git_dir: Path
    common_dir: Path  # differs from git_dir in a linked worktree
    folder: str  # where the user is, from the root; "" at the root

    @classmethod
    def find(cls, path: str | os.PathLike[str] = ".") -> Repo:
        start = Path(path).resolve()
        if not start.is_dir():
            raise UsageError(f"{start} is not a folder")
        try:
            output = git("rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir", cwd=start)
        except GitError as error:
            if "not a git repository" in str(error):
                raise GitError(f"{start} is not in a git repository; run `git init` and commit first") from None
            raise
        root, git_dir, common_dir = (Path(start, line).resolve() for line in as_line(output).split("\n"))
        return cls(root, git_dir, common_dir, "/".join(start.relative_to(root).parts))

    def ask(self, *args: str) -> str:
        """Return git's one line of output, or "" if the command fails."""
        return as_line(git(*args, cwd=self.root, ok=1))

    def resolve(self, ref: str) -> str:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def commit(self, ref: str = "HEAD") -> str:
        if found := self.resolve(ref):
            return found
        if ref == "HEAD":
            raise GitError("this repository has no commit yet; make one with `git add -A && git commit`")
        hint = "; this clone is shallow, so fetch it: `git fetch --unshallow`" if self.shallow else ""
        raise UsageError(f"{ref!r} names no commit in this repository{hint}")

    @property
    def shallow(self) -> bool:
        return (self.common_dir / "shallow").exists()

    def branch(self) -> str:
        """The branch that is checked out, or "" on a detached HEAD."""
        return self.ask("symbolic-ref", "--quiet", "--short", "HEAD")
