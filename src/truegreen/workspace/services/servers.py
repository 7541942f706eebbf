"""Starts services, waits until they are ready, and ends them. It runs in the sandbox, on the standard library only."""

import contextlib
import os
import signal
import string
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, TypedDict

if TYPE_CHECKING or __package__:
    from truegreen.workspace.services import ports
else:  # in the sandbox, only this folder of the package can be read
    import ports

GRACE = 3.0  # seconds between SIGTERM and SIGKILL
_KEPT = 20_000  # bytes at the end of a service's output


class ServiceSpec(TypedDict):
    name: str
    prefix: str  # of its variables
    argv: list[str]
    ready: list[str] | None
    timeout: float
    port: int | None
    lock: str  # if not empty, only one run at a time may have this service
    env: dict[str, str]


class Spec(TypedDict):
    folder: str  # where the commands run
    scratch: str  # where the services' own folders go
    patience: float  # seconds to wait for another run
    services: list[ServiceSpec]


class NotStarted(Exception):
    """`is_busy` means that the cause is outside the project."""

    def __init__(self, name: str, problem: str, output: str = "", *, is_busy: bool = False) -> None:
        super().__init__(f"the service {name} {problem}")
        self.name, self.output, self.is_busy = name, output, is_busy


class Process:
    """A command in a process group of its own, and the end of its output."""

    def __init__(self, argv: list[str], folder: str, env: dict[str, str]) -> None:
        self.popen = subprocess.Popen(
            argv, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            process_group=0,
        )  # fmt: skip
        self._tail, self._has_ended = b"", False
        self._reader = threading.Thread(target=self._read, args=[self.popen.stdout], daemon=True)
        self._reader.start()

    def _read(self, pipe: IO[bytes]) -> None:
        while chunk := os.read(pipe.fileno(), 1 << 16):
            self._tail = (self._tail + chunk)[-_KEPT:]

    def end(self) -> str:
        """End the whole group, and return its output. The output closes only when the last of them has gone."""
        if not self._has_ended:
            signal_group(self.popen.pid, signal.SIGTERM)
            self._reader.join(GRACE)
            signal_group(self.popen.pid, signal.SIGKILL)
            self.popen.wait()
            self._has_ended = True
        # Masking would not recognise half of a secret, so a line that was cut is dropped.
        return (self._tail.partition(b"\n")[2] if len(self._tail) == _KEPT else self._tail).decode(errors="replace")


def signal_group(group: int, how: signal.Signals) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, how)


@contextlib.contextmanager
def running(spec: Spec) -> Iterator[tuple[dict[str, str], dict[str, Process]]]:
    """Start the services in order, and give their variables and their processes by name. Raises NotStarted."""
    _wait_for_turn(spec)
    with contextlib.ExitStack() as stack:
        variables: dict[str, str] = {}
        for service in spec["services"]:
            if not (port := service["port"] or ports.free_port()):
                raise NotStarted(service["name"], "found no free port", is_busy=True)
            folder = tempfile.TemporaryDirectory(prefix="", dir=spec["scratch"], ignore_cleanup_errors=True)
            variables[f"{service['prefix']}_PORT"] = str(port)
            variables[f"{service['prefix']}_DIR"] = stack.enter_context(folder)
        for name, value in (item for service in spec["services"] for item in service["env"].items()):
            variables[name] = string.Template(value).safe_substitute({**os.environ, **variables})
        env, started = {**os.environ, **variables}, {}
        for service in spec["services"]:
            process = started[service["name"]] = Process(service["argv"], spec["folder"], env)
            stack.callback(process.end)
            _wait_until_ready(service, process, spec["folder"], env)
        yield variables, started


def _wait_for_turn(spec: Spec) -> None:
    deadline = time.monotonic() + spec["patience"]
    for lock, name in sorted({one["lock"]: one["name"] for one in spec["services"] if one["lock"]}.items()):
        if not ports.wait_for_lock(lock, deadline):
            raise NotStarted(name, f"was still in use by another run after {spec['patience']:g} s", is_busy=True)
    for service in spec["services"]:
        if (port := service["port"]) and ports.is_listening(port):  # the tests would use, and change, that server
            advice = f"stop that program, or use ${service['prefix']}_PORT and no fixed port"
            raise NotStarted(service["name"], f"needs port {port}, which is in use; {advice}", is_busy=True)


def _wait_until_ready(service: ServiceSpec, process: Process, folder: str, env: dict[str, str]) -> None:
    deadline, pause, port = time.monotonic() + service["timeout"], 0.02, int(env[f"{service['prefix']}_PORT"])
    while True:
        if service["ready"]:
            is_ready, said = _try_ready(service["ready"], folder, env, deadline)
        else:
            is_ready, said = ports.is_listening(port), f"nothing listens on ${service['prefix']}_PORT"
        if code := process.popen.poll():  # exit 0 may mean that it went into the background
            raise NotStarted(service["name"], f"exited {code} before it was ready", process.end())
        if is_ready:
            return
        if time.monotonic() + pause > deadline:
            output = f"{process.end().rstrip()}\nThe readiness test failed: {said.strip()}".strip()
            raise NotStarted(service["name"], f"was not ready after {service['timeout']:g} s", output)
        time.sleep(pause)
        pause = min(pause * 1.5, 0.5)


def _try_ready(argv: list[str], folder: str, env: dict[str, str], deadline: float) -> tuple[bool, str]:
    test = Process(argv, folder, env)
    try:
        test.popen.wait(max(1.0, deadline - time.monotonic()))
    except subprocess.TimeoutExpired:
        return False, f"it did not end\n{test.end()}"
    said = test.end()
    return test.popen.returncode == 0, said or f"exit status {test.popen.returncode}"
