"""Keeps services running in a sandbox, and runs commands beside them. A closed network is theirs alone.

`supervisor.py SPEC COMMAND...` runs one command, for an agent. `supervisor.py SPEC` runs the steps of a check: its
standard input is a socket, on which it reports in lines of JSON, and `step_entry.py` sends it each step.
"""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from truegreen.workspace.services import servers
else:  # in the sandbox, only this folder of the package can be read
    sys.path.insert(0, os.path.dirname(__file__))
    import servers


def run_one(spec: servers.Spec, command: list[str]) -> int:
    try:
        with servers.running(spec) as (variables, _):
            return _status(subprocess.call(command, env={**os.environ, **variables}))
    except servers.NotStarted as error:
        print(f"{error.output}\n{error}".strip(), file=sys.stderr)
        return 125
    except OSError as error:
        print(error, file=sys.stderr)
        return 127


def serve(spec: servers.Spec, channel: socket.socket) -> int:
    def report(**fields: object) -> None:
        channel.sendall(json.dumps(fields).encode() + b"\n")

    # A closed network's proxy is known only in here.
    proxy = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
    try:
        with servers.running(spec) as (variables, started):
            report()
            while descriptors := socket.recv_fds(channel, 1, 3)[1]:
                _run_step(descriptors, proxy | variables)
            codes = {name: process.popen.poll() for name, process in started.items()}
            outputs = {name: process.end() for name, process in reversed(started.items())}
        report(codes=codes, outputs=outputs)
    except servers.NotStarted as error:
        report(failed=error.name, problem=str(error), outputs={error.name: error.output}, is_busy=error.is_busy)
    return 0


def _run_step(descriptors: list[int], variables: dict[str, str]) -> None:
    control, output, errors = descriptors
    with (
        contextlib.suppress(OSError, ValueError),  # the step's entry was ended, as at a time limit
        socket.socket(fileno=control) as entry,
        open(output, "wb") as stdout,
        open(errors, "wb") as stderr,
    ):
        argv, folder, env = json.loads(entry.makefile("rb").readline())
        try:
            step = subprocess.Popen(
                argv, cwd=folder, env=env | variables, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr,
                start_new_session=True,
            )  # fmt: skip
        except OSError as error:
            os.write(errors, f"{error}\n".encode(errors="replace"))
            entry.sendall(bytes([127]))
            return
        watcher = threading.Thread(target=_end_with_entry, args=(entry, step.pid), daemon=True)
        watcher.start()
        entry.sendall(bytes([_status(step.wait())]))
        watcher.join()


def _end_with_entry(entry: socket.socket, group: int) -> None:
    with contextlib.suppress(OSError):
        entry.recv(1)
    servers.signal_group(group, signal.SIGKILL)


def _status(code: int) -> int:
    """An exit status as a shell gives it."""
    return 128 - code if code < 0 else code


def main(path: str, *command: str) -> int:
    for how in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(how, lambda number, frame: sys.exit(128 + number))
    with open(path, "rb") as file:
        spec = json.load(file)
    return run_one(spec, list(command)) if command else serve(spec, socket.socket(fileno=os.dup(0)))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
