"""Runs the check on the base, makes sure that it tests the copy and not the checkout, and caches the result."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import time
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec.structs import replace

from truegreen.core.change import Change
from truegreen.core.errors import CheckError
from truegreen.core.quoting import plain
from truegreen.core.serialization import pack, unpack
from truegreen.core.text import decode
from truegreen.evidence import scrub
from truegreen.evidence.excerpt import excerpt
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.confinement import write_hints
from truegreen.judge.oracle import Oracle
from truegreen.judge.reruns import Histories, Reruns
from truegreen.runners.check import cannot_start
from truegreen.runners.results import CheckRun
from truegreen.workspace.context import RunContext
from truegreen.workspace.disk import write_whole

KEEP_FOR = 3600.0  # seconds; what is installed outside the project can change without our seeing it
_OUTPUT_KEPT = 100_000
_VOLATILE = frozenset({"_", "OLDPWD", "PWD", "SHLVL", "TRUEGREEN_JOB", "COLUMNS", "LINES"})
_Kept = TypeVar("_Kept")

CacheUse = Literal["on", "refresh", "off"]  # "refresh" runs the base again, and keeps that result


class Baseline:
    """The check's result on the tree `base`, which is run when it is first asked for."""

    def __init__(
        self, checker: CheckRunner, base: str, *, known: CheckRun | None = None, cache: CacheUse = "off"
    ) -> None:
        self._checker = checker
        self._base = base
        self._result = known
        self._cache = cache

    def result(self) -> CheckRun:
        if self._result is None and self._cache == "on":
            self._result = _recall(self._file, CheckRun)
        if self._result is None:
            _refuse_absolute_paths(self._checker.context, self._base)
            self._result = self._checker.run(self._base, "running the check on the base", log="base")
            self.remember(self._base, self._result)
        return self._result

    @cached_property
    def reruns(self) -> Reruns:
        """Further runs of the base's tests. They are kept with its result, so that each is paid for once."""
        first, why = self.result(), "rerunning tests on the base, in case they are flaky"
        if self._cache == "off":
            return Reruns(self._checker, self._base, first, why)
        path = _reruns_file(self._file)
        return Reruns(self._checker, self._base, first, why, _recall(path, Histories), partial(_keep, path))

    @cached_property
    def _file(self) -> Path:
        return _cache_file(self._checker.context, self._base)

    def remember(self, tree: str, run: CheckRun) -> None:
        """Keep a result for a later command whose base is `tree`."""
        if self._cache == "off":
            return
        path = self._file if tree == self._base else _cache_file(self._checker.context, tree)
        _reruns_file(path).unlink(missing_ok=True)
        for old in path.parent.glob("*.json"):
            with contextlib.suppress(FileNotFoundError):
                if time.time() - old.stat().st_mtime > KEEP_FOR:
                    old.unlink()
        if not (cannot_start(run) or any(step.timed_out or step.service for step in run.steps)):
            with contextlib.suppress(FileNotFoundError):  # another command is writing the same result
                write_whole(path, stored(run))


def _recall(path: Path, kind: type[_Kept]) -> _Kept | None:
    with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
        if time.time() - path.stat().st_mtime < KEEP_FOR:
            return unpack(path.read_bytes(), kind)
    return None


def _keep(path: Path, histories: Histories) -> None:
    with contextlib.suppress(FileNotFoundError):  # another command is writing them too
        write_whole(path, pack(histories, indent=None))


def _reruns_file(result_file: Path) -> Path:
    return result_file.with_suffix(".reruns.json")


def require_start(context: RunContext, run: CheckRun) -> None:
    """Raise CheckError if the user's `setup` failed, or a service or the check could not start."""
    require_services(context, run)
    setup_failed = run.steps[0].command == context.settings.setup and run.steps[0].fault
    if problem := setup_failed or cannot_start(run):
        raise CheckError("; ".join([problem, *write_hints(context, run)]))


def require_services(context: RunContext, run: CheckRun) -> None:
    """Raise CheckError, with its output, if a service did not start."""
    if (step := run.steps[0]).service:
        output = excerpt(scrub(plain(step.output), os.environ), 2000).strip()
        raise CheckError("; ".join([step.fault, *write_hints(context, run)]) + (f":\n{output}" if output else ""))


def stored(run: CheckRun) -> bytes:
    steps = tuple(replace(step, output=step.output[-_OUTPUT_KEPT:]) for step in run.steps)
    return pack(replace(run, steps=steps), indent=None)


def _cache_file(context: RunContext, tree: str) -> Path:
    workspace, settings = context.workspace, context.settings
    key = (
        tree,
        context.folder,
        (settings.check, settings.setup, settings.junit, settings.sandbox, settings.allow_write, settings.service),
        sorted(item for item in os.environ.items() if item[0] not in _VOLATILE),
        context.fingerprint(),
    )
    return workspace.home / "results" / f"{hashlib.sha256(ascii(key).encode()).hexdigest()}.json"


def _refuse_absolute_paths(context: RunContext, base: str) -> None:
    """A script that names the checkout would test the user's files, whatever tree we hand it."""
    files, root = context.store.files(base), context.store.repo.root
    mention = re.compile(rf"^[^#\n]*(?<![\w./:-]){re.escape(str(root))}(?![\w.-]|/\.?venv/)", re.MULTILINE)
    oracle = Oracle(Change(files, files, []), checks=context.settings.check, folder=context.folder)
    for script in sorted(oracle.scripts):
        if mention.search(decode(files.read(script) or b"")):
            raise CheckError(
                f"{script} names {root}, so the check would read your checkout and not the copy under test; "
                "use a relative path there"
            )
