"""Confines commands with Landlock, which needs no program and no privilege. `landlock_entry.py` makes the system calls.

Landlock only grants: what is granted for a folder holds for all that is in it. Where the system allows a mount
namespace, read-only mounts protect paths inside writable folders. Otherwise such a folder's other entries are granted
one by one, and it gets no new ones.

The package `nono-py` wraps the same calls, so it would lift none of these limits, and would add a large native wheel.
"""

from __future__ import annotations

import functools
import os
import sys
from pathlib import Path
from typing import NamedTuple

from truegreen.workspace.sandbox import places
from truegreen.workspace.sandbox.backend import GPU_AND_VM_DEVICES, Access, Policy, Traits, failed_trial, layers

_DEVICES = ("null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts", *GPU_AND_VM_DEVICES)


class Landlock(NamedTuple):
    traits: Traits

    def prefix(self, policy: Policy) -> list[str]:
        devices = places.real(path for pattern in _DEVICES for path in Path("/dev").glob(pattern))
        # The devices come last, since a setting such as GIT_CONFIG_GLOBAL may have made /dev/null a protected path.
        paths: dict[Path, Access] = {Path("/dev/shm").resolve(): "write", **policy.paths}
        paths.update((device, "write") for device in devices)
        words = [os.path.realpath(sys.executable), "-I", "-S", str(places.LANDLOCK_ENTRY)]
        words.append("mounts" if self.traits.mounts else "alone")
        for path, access in layers(paths).items():
            words += [access, str(path)]
        for link, target in policy.links.items():
            words += ["link", str(link), str(target)]
        return [*words, "--"]


def find() -> Landlock | str:
    """The stronger form of Landlock that works here, or why neither does."""
    if sys.platform != "linux":
        return "Landlock needs Linux"
    stronger = tried(mounts=True)
    return tried(mounts=False) if isinstance(stronger, str) else stronger


@functools.cache
def tried(*, mounts: bool) -> Landlock | str:
    """Landlock with a mount namespace or alone, or why that does not work."""
    try:
        from truegreen.workspace.sandbox import landlock_entry as entry
    except ImportError:
        return "Landlock needs ctypes, which this Python was built without"
    version = entry.abi_version()
    if version < entry.ABI_RENAME:  # before it, no file can move between folders, and most build tools fail
        return "Landlock is turned off, or the kernel is older than Linux 5.19"
    processes = f"commands can see{'' if version >= entry.ABI_SIGNALS else ' and signal'} your other processes"
    if mounts:
        gaps = f"{processes}, and write to /dev/shm and your terminals"
        traits = Traits("Landlock with a mount namespace", gaps, "read-only file system", mounts=True, nests=True)
    else:
        truncate = "" if version >= entry.ABI_TRUNCATE else "empty any file of yours, "
        gaps = f"{processes}, {truncate}change the modes and times of your files, and edit the agent's own settings"
        traits = Traits("Landlock", gaps, "permission denied")
    problem = failed_trial(candidate := Landlock(traits))
    return f"Landlock does not work here ({problem})" if problem else candidate
