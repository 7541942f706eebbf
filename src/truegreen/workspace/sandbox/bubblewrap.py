"""Turns a policy into a bubblewrap command line. It uses no option newer than bubblewrap 0.8."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from truegreen.workspace.process import marker

Access = Literal["read", "write", "hide", "blank"]  # blank: an empty folder whose contents end with the command

_BASE = ("--die-with-parent", "--unshare-pid", "--cap-drop", "ALL", "--ro-bind", "/", "/", "--proc", "/proc")
_DEVICES = ("nvidia*", "dri", "kfd", "kvm")
_INSTALL = "install it with your package manager, as in `apt install bubblewrap`"
_PERMIT = "it needs unprivileged user namespaces, which containers and Ubuntu's AppArmor policy often forbid"


class Policy(NamedTuple):
    """Everything is read-only but for `paths`, where the longest match decides. Paths hold no links."""

    paths: Mapping[Path, Access]
    links: Mapping[Path, Path]  # made inside hidden and blank folders
    offline: bool


class Bubblewrap(NamedTuple):
    start: tuple[str, ...]

    def prefix(self, policy: Policy) -> list[str]:
        """The words that go before a command."""
        words = [*self.start, "--dev", "/dev"]
        for device in (str(path) for pattern in _DEVICES for path in Path("/dev").glob(pattern)):
            words += ["--dev-bind-try", device, device]
        mounts = _mounts(policy.paths)
        hidden = [path for path, access in mounts.items() if access == "hide" and path.is_dir()]
        for path, access in mounts.items():
            if access == "blank" or path in hidden:
                words += ["--tmpfs", str(path)]
            else:
                source = os.devnull if access == "hide" else str(path)
                words += ["--bind-try" if access == "write" else "--ro-bind-try", source, str(path)]
        for link, target in policy.links.items():
            words += ["--symlink", str(target), str(link)]
        for path in hidden:
            words += ["--remount-ro", str(path)]
        return [*words, *(("--unshare-net", "--unshare-ipc") if policy.offline else ()), "--"]


def find(*, offline: bool) -> Bubblewrap | str:
    """A bubblewrap that works here, or why there is none and how to get one."""
    if sys.platform != "linux":
        return "the sandbox needs Linux; use a Linux container or virtual machine"
    program = shutil.which("bwrap")
    return _tried(os.path.abspath(program), offline) if program else f"bubblewrap is not on PATH; {_INSTALL}"


@functools.cache
def _tried(program: str, offline: bool) -> Bubblewrap | str:
    # Root in a container may lack the right to mount, and still be allowed a user namespace.
    for extra in ((), ("--unshare-user",)):
        candidate = Bubblewrap((program, *extra, *_BASE))
        try:
            trial = [*candidate.prefix(Policy({}, {}, offline)), "/bin/sh", "-c", ":"]
            env = {**os.environ, **marker()}  # killed while it starts, bubblewrap leaves a child that waits for ever
            done = subprocess.run(trial, cwd="/", env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
        except (OSError, subprocess.TimeoutExpired) as error:
            return f"bubblewrap cannot start: {error}"
        if done.returncode == 0:
            return candidate
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0] or f"exit status {done.returncode}"
    return f"bubblewrap does not work here ({said}); {_PERMIT}"


def _mounts(paths: Mapping[Path, Access]) -> dict[Path, Access]:
    """The entries that change anything, outermost first."""
    mounts: dict[Path, Access] = {}
    for path, access in sorted(paths.items(), key=lambda entry: entry[0].parts):
        outer = next((parent for parent in path.parents if parent in mounts), None)
        around = mounts[outer] if outer else "read"
        if access == around or not os.path.exists(path):
            continue
        if outer and around == "write":
            # Renaming a folder above a protected path would free its name for a forgery. A mount point cannot move.
            mounts |= {above: "write" for above in reversed(path.parents) if outer in above.parents}
        mounts[path] = access
    return mounts
