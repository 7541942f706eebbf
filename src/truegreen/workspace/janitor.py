"""Ends every process that a command started, even after truegreen itself was killed.

Each command carries a marker in its environment, which its descendants inherit even when they leave its session.
Run as a script, this module waits for its parent to die and then sweeps up after it.
"""

import contextlib
import os
import signal
import sys
from collections.abc import Iterator

MARKER = "TRUEGREEN_JOB"


def kill_group(group: int, how: signal.Signals = signal.SIGKILL) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, how)


def sweep(token: str) -> None:
    """Kill the processes whose marker holds `token`, and their children."""
    for _ in range(10):  # one of them may fork while we look
        marked = list(_marked(token))
        if not marked:
            return
        import psutil

        for pid in marked:
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                for victim in [process, *process.children(recursive=True)]:
                    with contextlib.suppress(psutil.Error):
                        victim.kill()


def _marked(token: str) -> Iterator[int]:
    if sys.platform == "linux":
        # This runs after every command and nearly always finds nothing; reading /proc is far cheaper than psutil.
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError), open(f"/proc/{pid}/environ", "rb", buffering=0) as file:
                if token.encode() in file.read():
                    yield int(pid)
    else:
        import psutil

        for process in psutil.process_iter(["environ"]):
            if token in (process.info["environ"] or {}).get(MARKER, ""):
                yield process.pid


def _watch(token: str) -> None:
    groups = set()
    for line in sys.stdin:  # "+group" when a command starts, "-group" when it ends; closed when the parent is gone
        if line.startswith("+"):
            groups.add(int(line[1:]))
        else:
            groups.discard(int(line[1:]))
    if groups:
        sweep(token)
    for group in groups:
        kill_group(group)


if __name__ == "__main__":
    _watch(sys.argv[1])
