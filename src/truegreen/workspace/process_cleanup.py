"""Ends every process that a command started, even after truegreen itself was killed.

Each command carries a marker in its environment, which its descendants inherit even when they leave its session.
Some clear their environment or write a title over it, so on Linux the marker is also the value of a resource limit.
Run as a script, this module waits for its parent to exit and then kills the marked processes.
"""

import contextlib
import functools
import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator

MARKER = "TRUEGREEN_JOB"
STARTING = "?"
_LIMIT = 10  # RLIMIT_LOCKS, which Linux passes on and has not enforced since 2.4.25
_DIGITS = 16


def new_token(owner: str = "") -> str:
    """Return a new marker: for this process, or for one command of the process whose marker is `owner`."""
    return f"{owner}-{os.urandom(3).hex()}" if owner else f"{os.getpid()}-{os.urandom(8).hex()}"


def _digits(token: str) -> str:
    """Return a command's resource limit in hexadecimal. For an owner, return the prefix that its commands share."""
    _, owner, *command = token.split("-")
    return "".join(["1", owner[:9], *command])


def limit_setter(token: str) -> Callable[[], None] | None:
    """Return a `preexec_fn` that stores the marker in a resource limit, or None where that is not possible."""
    if sys.platform != "linux" or resource.getrlimit(_LIMIT)[1] != resource.RLIM_INFINITY:
        return None
    return functools.partial(resource.setrlimit, _LIMIT, (int(_digits(token), 16), resource.RLIM_INFINITY))


def has_limit_marker() -> bool:
    """Whether this process has inherited some command's marker as a resource limit."""
    limit = f"{resource.getrlimit(_LIMIT)[0]:x}" if sys.platform == "linux" else ""
    return len(limit) == _DIGITS and limit.startswith("1")


def kill_group(group: int, how: signal.Signals = signal.SIGKILL) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, how)


def kill_marked(token: str) -> None:
    """Kill the processes whose marker holds `token`, and their children."""
    for _ in range(10):  # one of them may fork while we look
        marked = list(_marked(token))
        if not marked:
            return
        import psutil

        for pid in marked:
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                for target in [process, *process.children(recursive=True)]:
                    with contextlib.suppress(psutil.Error):
                        target.kill()


def _marked(token: str) -> Iterator[int]:
    if sys.platform == "linux":
        # This runs after every command and nearly always finds nothing; reading /proc is far cheaper than psutil.
        digits = _digits(token)
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with contextlib.suppress(OSError):
                limit = f"{resource.prlimit(pid, _LIMIT)[0]:x}"
                if len(limit) == _DIGITS and limit.startswith(digits):
                    if _read(pid, "stat").rpartition(b") ")[2][:1] != b"Z":
                        yield pid
                    continue
            with contextlib.suppress(OSError):
                if token.encode() in _read(pid, "environ"):
                    yield pid
    else:
        import psutil

        for process in psutil.process_iter(["environ"]):
            if token in (process.info["environ"] or {}).get(MARKER, ""):
                yield process.pid


def _read(pid: int, name: str) -> bytes:
    with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
        return file.read()


def _watch(token: str) -> None:
    groups, line = set(), ""
    for line in sys.stdin:  # STARTING, "+group" once it runs, "-group" when it ends; closed when the parent is gone
        if line.startswith("+"):
            groups.add(int(line[1:]))
        elif line.startswith("-"):
            groups.discard(int(line[1:]))
    kill_marked(token)
    for group in groups:
        kill_group(group)
    if line.startswith(STARTING):  # a command shows no marker between its fork and its exec
        time.sleep(1)
        kill_marked(token)


if __name__ == "__main__":
    _watch(sys.argv[1])
