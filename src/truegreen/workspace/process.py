"""Runs one command with a time limit and bounded output, and ends every process that it started."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import selectors
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from truegreen.workspace import process_cleanup
from truegreen.workspace.capture import Capture, Lines
from truegreen.workspace.disk_space import reporting_full_disk, require_space

TERM_GRACE = 2.0
_TICK = 0.1


class Finished(Struct, frozen=True):
    """How a command ended. `output` and `errors` hold the start and the end of what it printed."""

    code: int
    output: str
    errors: str
    seconds: float
    timed_out: bool = False
    lingered: bool = False  # it printed its final message but did not exit, so it was ended


class CommandEnv(Struct, frozen=True):
    """Where commands run: a folder, an environment, and the command prefix that confines them, if any."""

    folder: Path
    env: Mapping[str, str]
    confine: Sequence[str] = ()
    root: Path | None = None  # the copy's top folder, where `folder` is further down
    rewrites: Sequence[tuple[str, str]] = ()  # patterns and replacements that point a user's command at the copy
    own_process_ids: bool = False  # `confine` makes a PID namespace, which no process outlives
    channel: int | None = None  # a socket that `confine` needs as its standard input

    def shell(self, command: str) -> list[str]:
        """The arguments that run one of the user's shell commands here."""
        for pattern, replacement in self.rewrites:
            command = re.sub(pattern, replacement.replace("\\", r"\\"), command)
        return shell(command)

    def run(
        self,
        argv: Sequence[str],
        *,
        timeout: float,
        env: Mapping[str, str] | None = None,
        stdin: Path | None = None,
        log: Path | None = None,
        split: bool = False,
        on_line: Callable[[str], bool | None] | None = None,
        linger: float = 10.0,
    ) -> Finished:
        """Run `argv` and end everything that it started.

        Standard error joins the output unless `split`. `on_line` sees each line of standard output; once it returns
        true, the command has `linger` seconds to exit. Raises OSError if the program cannot be started, and
        DiskFullError if a full disk may have decided how it ended.
        """
        started = time.monotonic()
        with reporting_full_disk(log or self.folder), contextlib.ExitStack() as stack:
            log_file = stack.enter_context(log.open("wb", buffering=0)) if log else None
            output, errors = Capture(log_file), Capture(log_file)
            stack.callback(errors.close)
            stack.callback(output.close)
            source = stack.enter_context(open(stdin or os.devnull, "rb")).fileno()
            source = source if self.channel is None else self.channel
            full_env = {**self.env, "PWD": str(self.folder), **(env or {})}
            process = stack.enter_context(_started(self, argv, full_env, source, split))
            lines = Lines(on_line)
            exited = _pump(process, output, errors, lines, started + timeout, linger)
        require_space(self.folder)
        if process.returncode:
            require_space(Path(full_env.get("TMPDIR") or "/tmp"))
        return Finished(
            code=process.returncode,
            output=output.text(),
            errors=errors.text(),
            seconds=time.monotonic() - started,
            timed_out=not exited and lines.done_at is None,
            lingered=not exited and lines.done_at is not None,
        )

    def started(self, argv: Sequence[str], *, stdin: int) -> contextlib.AbstractContextManager[subprocess.Popen[bytes]]:
        """Start `argv` in the background. It, and everything that it started, is ended after the block."""
        return _started(self, argv, {**self.env, "PWD": str(self.folder)}, stdin, split=False)


def shell(command: str) -> list[str]:
    """The arguments that run a shell command."""
    return [shutil.which("bash") or "/bin/sh", "-c", command]


@functools.cache
def _cleanup_process(pid: int) -> tuple[str, subprocess.Popen[bytes]]:
    """Return this process's marker and its clean-up process. Cached by `pid`, so a fork gets its own."""
    token = process_cleanup.new_token()
    helper = subprocess.Popen(
        [sys.executable, "-P", process_cleanup.__file__, token],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        cwd="/",
        start_new_session=True,
    )
    return token, helper


def marker() -> dict[str, str]:
    """The environment that makes one of our own helpers, such as git, end when this process does."""
    return {process_cleanup.MARKER: _with_token(os.environ, _cleanup_process(os.getpid())[0])}


def _with_token(env: Mapping[str, str], token: str) -> str:
    """Add a token to the marker variable. An outer truegreen's token is kept."""
    return f"{env.get(process_cleanup.MARKER, '')} {token}".strip()


def _tell(helper: subprocess.Popen[bytes], message: str) -> None:
    assert helper.stdin
    with contextlib.suppress(BrokenPipeError):
        helper.stdin.write(f"{message}\n".encode())


@contextlib.contextmanager
def _started(
    command_env: CommandEnv, argv: Sequence[str], env: dict[str, str], stdin: int, split: bool
) -> Iterator[subprocess.Popen[bytes]]:
    owner, helper = _cleanup_process(os.getpid())
    token = process_cleanup.new_token(owner)
    env[process_cleanup.MARKER] = _with_token(env, token)
    stderr = subprocess.PIPE if split else subprocess.STDOUT
    _tell(helper, process_cleanup.STARTING)
    with subprocess.Popen(
        [*command_env.confine, *argv],
        cwd=command_env.folder,
        env=env,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=stderr,
        start_new_session=True,
        preexec_fn=None if command_env.own_process_ids else process_cleanup.limit_setter(token),
    ) as process:
        try:
            _tell(helper, f"+{process.pid}")
            yield process
        finally:
            try:
                if process.poll() is None:
                    process_cleanup.kill_group(process.pid, signal.SIGTERM)
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(TERM_GRACE)
            finally:
                process_cleanup.kill_marked(token)
                process_cleanup.kill_group(process.pid)
                _tell(helper, f"-{process.pid}")


def _pump(
    process: subprocess.Popen[bytes], output: Capture, errors: Capture, lines: Lines, deadline: float, linger: float
) -> bool:
    """Read the pipes until the process exits (true) or its time is up (false)."""
    with selectors.DefaultSelector() as pipes:
        for pipe, capture in ((process.stdout, output), (process.stderr, errors)):
            if pipe:
                pipes.register(pipe, selectors.EVENT_READ, capture)
        exited_at = None
        while True:
            now = time.monotonic()
            end = deadline if lines.done_at is None else min(deadline, lines.done_at + linger)
            if exited_at is None and process.poll() is not None:
                exited_at = now
            if exited_at is None and now >= end:
                return False
            # A daemon may hold the pipes open for ever, so the exit ends the reading, not the end of the output.
            ready = pipes.select(_TICK if exited_at is None and pipes.get_map() else 0)
            for key, _ in ready:
                chunk = os.read(key.fd, 1 << 20)
                key.data.write(chunk)
                if key.data is output:
                    lines.write(chunk)
                if not chunk:
                    pipes.unregister(key.fileobj)
            if exited_at is not None and (not ready or now > exited_at + 1):
                lines.write(b"")
                return True
            if not pipes.get_map():
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_TICK)
