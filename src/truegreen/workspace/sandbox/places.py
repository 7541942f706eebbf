"""Finds the places on this machine that a policy must name."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from truegreen.workspace.git import Repo

PACKAGE = Path(__file__).resolve().parents[2]
# The parts of truegreen that start a command, or run inside one.
NETWORK_ENTRY = PACKAGE / "workspace/sandbox/network_entry.py"
LANDLOCK_ENTRY = PACKAGE / "workspace/sandbox/landlock_entry.py"
HELPERS = (
    PACKAGE / "workspace/inject",
    PACKAGE / "workspace/services",
    PACKAGE / "runners",
    NETWORK_ENTRY,
    LANDLOCK_ENTRY,
)

_SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH")
_TOOL_HOMES = ("VIRTUAL_ENV", "CONDA_PREFIX", "GOROOT", "GOPATH", "CARGO_HOME", "RUSTUP_HOME", "JAVA_HOME")
_USER_FOLDERS = ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "GIT_CONFIG_GLOBAL")
_ABSOLUTE = re.compile(r"""(?<=["'])/[^"']+(?=["'])|(?<![\w./}-])/[^\s"';&|<>():]+""")


def real(paths: Iterable[str | Path]) -> list[Path]:
    """Return the absolute paths among `paths`, with links resolved."""
    return [Path(os.path.realpath(path)) for path in dict.fromkeys(paths) if os.path.isabs(path)]


def temporary() -> list[Path]:
    return real(("/tmp", "/var/tmp", os.environ.get("TMPDIR", "")))


def named_in(commands: Iterable[str]) -> list[Path]:
    """The absolute paths that shell commands spell out."""
    return [Path(path) for command in commands for path in _ABSOLUTE.findall(command)]


def environments(commands: Iterable[str]) -> list[Path]:
    """The virtual environments and `node_modules` that the commands name, or would find on PATH."""
    found = filter(None, map(shutil.which, ("python", "python3", "pytest", "jest", "vitest")))
    return real(
        folder
        for program in (*map(Path, found), *named_in(commands))
        for folder in program.parents
        if folder.name == "node_modules" or os.path.isfile(folder / "pyvenv.cfg")
    )


def tools(commands: Iterable[str]) -> list[Path]:
    """Return interpreters, toolchains and their settings. They need a rule, as they may be in a temporary folder."""
    entries = [entry for name in _SEARCH_PATHS for entry in os.environ.get(name, "").split(os.pathsep)]
    programs = real(filter(None, map(shutil.which, ("python", "python3", "node", "go", "cargo", "git"))))
    folders = [*real(entries), *(program.parent for program in programs)]
    prefixes = [folder.parent for folder in folders if folder.name == "bin" and os.path.isdir(folder.parent / "lib")]
    homes = [os.environ.get(name, "") for name in (*_TOOL_HOMES, *_USER_FOLDERS)]
    return [*folders, *prefixes, *environments(commands), *real((*homes, sys.prefix, sys.base_prefix)), PACKAGE]


def originals(repo: Repo) -> list[Path]:
    """The checkout, the repository's other worktrees, and every folder that holds its objects."""
    main = [repo.common_dir.parent] if repo.common_dir.name == ".git" else []
    others = [
        path.parent for file in repo.common_dir.glob("worktrees/*/gitdir") for path in _paths_in(file, file.parent)
    ]
    objects = repo.common_dir / "objects"
    borrowed = _paths_in(objects / "info/alternates", objects)
    return real((repo.root, repo.git_dir, repo.common_dir, *main, *others, *borrowed))


def _paths_in(file: Path, base: Path) -> Iterator[Path]:
    with contextlib.suppress(OSError):
        yield from (base / os.fsdecode(line) for line in file.read_bytes().splitlines() if line)
