"""Gives each copy caches of its own, so that what one command leaves there reaches neither another copy nor the user.

What the user has already downloaded or built is linked in, read-only, and is not fetched again.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
from functools import lru_cache
from pathlib import Path

_OWN = {
    "GOCACHE": "go-build",
    "npm_config_cache": "npm",
    "YARN_CACHE_FOLDER": "yarn",
    "BUN_INSTALL_CACHE_DIR": "bun",
    "UV_CACHE_DIR": "uv",
    "PIP_CACHE_DIR": "pip",
    "CCACHE_DIR": "ccache",
}
# Tools that fail when their folder under ~/.cache is read-only, and that can fill it again.
_REBUILT = frozenset({*_OWN.values(), "golangci-lint", "staticcheck", "pre-commit", "pylint", "deno", "zig", "sccache"})


def private_caches(folder: Path, project: Path) -> dict[str, str]:
    """Fill `folder` for `project`, and return the variables that point tools at it."""
    home = Path(os.path.expanduser("~"))
    env = {name: str(folder / place) for name, place in _OWN.items()}
    if "NPM_CONFIG_CACHE" in os.environ:
        env["NPM_CONFIG_CACHE"] = env["npm_config_cache"]
    env["XDG_CACHE_HOME"] = str(folder / "xdg")
    _mirror(Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache"), folder / "xdg", 1, _REBUILT)
    if shutil.which("cargo"):
        cargo = Path(os.environ.get("CARGO_HOME") or home / ".cargo")
        env["CARGO_HOME"] = str(folder / "cargo")
        locks = frozenset({".package-cache", ".package-cache-mutate", ".global-cache", "registry", "git"})
        if _mirror(cargo, folder / "cargo", 1, locks):
            _mirror(cargo / "registry", folder / "cargo/registry", 3)
            _mirror(cargo / "git", folder / "cargo/git", 2)
    if (go := shutil.which("go")) and (settings := _go_settings(go, tuple(os.environ.items()))):
        modules, proxies, builds = settings
        if (downloads := Path(modules, "cache/download")).is_dir():  # it has the layout of a module proxy
            proxies = f"{downloads.as_uri()},{proxies}"
        env |= {"GOPATH": str(folder / "go"), "GOMODCACHE": str(folder / "go/pkg/mod"), "GOPROXY": proxies}
        if any(any(project.glob(pattern)) for pattern in ("go.mod", "*/go.mod", "*/*/go.mod")):
            _link_go_builds(Path(builds), folder / "go-build")
    return env


@lru_cache(maxsize=1)
def _go_settings(go: str, env: tuple[tuple[str, str], ...]) -> tuple[str, str, str] | None:
    """Asked once for all copies, and all the tasks of a plan."""
    with contextlib.suppress(OSError, ValueError, subprocess.SubprocessError):
        asked = [go, "env", "GOMODCACHE", "GOPROXY", "GOCACHE"]
        done = subprocess.run(asked, cwd="/", env=dict(env), capture_output=True, text=True, timeout=30)
        modules, proxies, builds = done.stdout.splitlines()
        return modules, proxies, builds
    return None


def _link_go_builds(source: Path, target: Path) -> None:
    """Link the user's Go build outputs into a copy's cache. Go rewrites its index files, but never an output."""
    if target.is_symlink():
        return
    if target.exists():
        for shard in (shard for shard in target.glob("??") if not shard.is_symlink()):
            for output in shard.glob("*-d"):
                if not output.exists():  # the user's Go has trimmed it
                    output.unlink()
        return
    for entry in source.glob("??/*-[ad]"):
        twin = target / entry.parent.name / entry.name
        with contextlib.suppress(OSError):
            twin.parent.mkdir(parents=True, exist_ok=True)
            if entry.name.endswith("-a"):
                twin.write_bytes(entry.read_bytes())
            else:
                twin.symlink_to(entry)


def _mirror(source: Path, target: Path, depth: int, skip: frozenset[str] = frozenset()) -> bool:
    """Create real folders down to `depth`, and links below. False if a command has put something else at `target`."""
    if target.is_symlink() or target.is_file():
        return False
    with contextlib.suppress(OSError):
        target.mkdir(exist_ok=True)
        for name in set(os.listdir(source)) - skip:
            if depth > 1 and (source / name).is_dir():
                _mirror(source / name, target / name, depth - 1)
            elif not os.path.lexists(target / name):
                (target / name).symlink_to(source / name)
    return True
