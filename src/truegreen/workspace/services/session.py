"""The services of one run of the check, and the script with which an agent gets them."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import selectors
import shlex
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from truegreen.core.errors import CheckError
from truegreen.settings import Service, Settings
from truegreen.workspace.process import CommandEnv
from truegreen.workspace.services.servers import GRACE, ServiceSpec, Spec

_HERE = Path(__file__).resolve().parent
_PYTHON = (sys.executable, "-I", "-S", "-B")
_SLACK = 30.0  # seconds for the supervisor's own work
_LINE_LIMIT = 1 << 24


class Report(Struct, frozen=True):
    """What the supervisor says once the services are ready or have failed, and again when they have been ended."""

    failed: str = ""  # the service that did not start
    problem: str = ""
    is_busy: bool = False
    codes: dict[str, int | None] = {}  # the exit status of each; None if it lasted to the end
    outputs: dict[str, str] = {}


class Session:
    """If `start.failed` is empty, commands that run through `site` have the services."""

    def __init__(self, site: CommandEnv, channel: socket.socket, start: Report) -> None:
        entry = [*_PYTHON, str(_HERE / "step_entry.py")]
        self.site = replace(site, confine=entry, own_process_ids=False, channel=channel.fileno())
        self.start = start
        self.end = Report()


@contextlib.contextmanager
def services_running(site: CommandEnv, settings: Settings, scratch: Path, time_left: float) -> Iterator[Session]:
    """Start the services, and end them after the block. Raises CheckError for a fault that is not the project's."""
    spec = _spec(site, settings, scratch)
    ending = GRACE * (len(settings.service) + 1)
    limit = spec["patience"] + sum(service.timeout for service in settings.service) + ending + _SLACK
    channel, theirs = socket.socketpair()
    with channel, theirs, site.started(_supervisor(spec), stdin=theirs.fileno()) as supervisor:
        theirs.close()
        if (start := _receive(channel, min(limit, time_left))) is None:
            raise CheckError(f"the services could not be started: {_printed(supervisor) or 'no answer came in time'}")
        if start.is_busy:
            raise CheckError(start.problem)
        session = Session(site, channel, start)
        try:
            yield session
        finally:
            with contextlib.suppress(OSError):
                channel.shutdown(socket.SHUT_WR)
            last = _receive(channel, ending)
            session.end = start if start.failed else last or Report()


def write_script(site: CommandEnv, settings: Settings, scratch: Path) -> Path:
    """Write a script that runs its arguments as a command, with the services."""
    script = scratch / "with-services"
    usage = '[ $# -gt 0 ] || { echo "usage: $0 COMMAND [ARGUMENT]..." >&2; exit 2; }'
    command = shlex.join(_supervisor(_spec(site, settings, scratch)))
    script.write_text(f'#!/bin/sh\n{usage}\nexec {command} "$@"\n', errors="surrogateescape")
    script.chmod(0o755)
    return script


def _supervisor(spec: Spec) -> list[str]:
    """Write the specification, and return the command that reads it."""
    path = Path(spec["scratch"], "services.json")
    path.write_text(json.dumps(spec))
    return [*_PYTHON, str(_HERE / "supervisor.py"), str(path)]


def _spec(site: CommandEnv, settings: Settings, scratch: Path) -> Spec:
    services = [
        ServiceSpec(
            name=one.name,
            prefix=one.prefix,
            argv=site.shell(one.command),
            ready=site.shell(one.ready) if one.ready else None,
            timeout=one.timeout,
            port=one.port,
            lock=_lock(one),
            env={name: str(value) for name, value in one.env.items()},
        )
        for one in settings.service
    ]
    patience = settings.check_timeout * max(1, len(settings.check))
    return Spec(folder=str(site.folder), scratch=str(scratch), patience=patience, services=services)


def _lock(service: Service) -> str:
    """What runs must take turns for. A service that never mentions its variables is taken to have a fixed address."""
    if service.port:
        return f"port-{service.port}"
    texts = " ".join([service.command, service.ready or "", *map(str, service.env.values())])
    if not service.ready or f"{service.prefix}_PORT" in texts or f"{service.prefix}_DIR" in service.ready:
        return ""
    return f"service-{hashlib.sha256(ascii(service.ready).encode()).hexdigest()[:16]}"


def _receive(channel: socket.socket, seconds: float) -> Report | None:
    """The next report, or None if the supervisor has gone or is late. Steps share the socket, so it stays blocking."""
    line, deadline = b"", time.monotonic() + seconds
    with contextlib.suppress(OSError, msgspec.MsgspecError), selectors.DefaultSelector() as readable:
        readable.register(channel, selectors.EVENT_READ)
        while len(line) < _LINE_LIMIT and readable.select(min(deadline - time.monotonic(), 86400)):
            if not (chunk := channel.recv(1 << 16)):
                break
            if (line := line + chunk).endswith(b"\n"):
                return msgspec.json.decode(line, type=Report)
    return None


def _printed(process: subprocess.Popen[bytes]) -> str:
    """The last line that a process has printed so far."""
    assert process.stdout
    os.set_blocking(process.stdout.fileno(), False)
    return (process.stdout.read() or b"").decode(errors="replace").strip().rpartition("\n")[2]
