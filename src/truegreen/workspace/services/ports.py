"""Gives services their ports, and makes runs take turns where a port cannot be chosen. Standard library only."""

import contextlib
import fcntl
import os
import random
import socket
import sys
import time

_FREE = range(20000, 32000)  # below the ports that systems give to outgoing connections
_held: list[object] = []  # locks last until this process ends, however it ends


def try_lock(name: str) -> bool:
    """Take a lock that all runs share. On Linux, runs with a network of their own do not share it, nor need to."""
    with contextlib.suppress(OSError):
        if sys.platform == "linux":
            lock = socket.socket(socket.AF_UNIX)
            lock.bind(f"\0truegreen-{name}")
        else:
            lock = os.fdopen(os.open(f"/tmp/truegreen-{name}.lock", os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW, 0o644))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        _held.append(lock)
        return True
    return False


def wait_for_lock(name: str, deadline: float) -> bool:
    while not try_lock(name):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def free_port() -> int | None:
    """A port that nothing uses, and that no other run will choose."""
    for port in random.sample(_FREE, 200):
        with contextlib.suppress(OSError), socket.socket() as trial:
            trial.bind(("127.0.0.1", port))
            if try_lock(f"port-{port}"):
                return port
    return None


def is_listening(port: int) -> bool:
    for host in ("127.0.0.1", "::1"):
        with contextlib.suppress(OSError), socket.create_connection((host, port), timeout=1):
            return True
    return False
