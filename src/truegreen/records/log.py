"""Writes a run to disk as it happens, and reads it back.

The folder `runs/ID/` holds:

    run.json                 the format, goal, settings, totals and outcome
    origin                   the repository's path
    base.json, base/         the check's result and output at the start
    undo/                    the files that applying overwrote
    attempt-N/prompt.txt     the exact prompt; agent.log is the agent's raw output
    attempt-N/change.patch   the whole change from the start
    attempt-N/attempt.json   the reply, its cost and the judgement; check/ and replay/ have the check's output

Second agents' prompts and logs lie beside these. `challenger-work.json` keeps `resume` from paying for a challenge
twice, and `unfinished-*.patch` is the work of a call that was cut short.
"""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from truegreen.agents.base import Reply
from truegreen.core.errors import TruegreenError, UsageError
from truegreen.core.events import Event, EventKind, Listener, ignore
from truegreen.core.serialization import pack, unpack
from truegreen.judge.judgement import Judgement
from truegreen.masking import Masker
from truegreen.records.model import FORMAT, Attempt, RunRecord, Spent
from truegreen.workspace.disk import locked, state_home, write_whole

Stored = TypeVar("Stored")
Number = TypeVar("Number", int, float)

# The rest of a run's record stays as it was given, since `resume` works from it.
_MESSAGES = ("outcome", "error", "not_applied")


class DamagedError(UsageError):
    """A record exists but cannot be read."""


class Versioned(msgspec.Struct):
    format: int


def runs_home() -> Path:
    return state_home() / "runs"


def new_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}"


def read_record(folder: Path) -> RunRecord:
    if (found := _read(folder / "run.json", Versioned).format) > FORMAT:
        raise UsageError(f"run {folder.name} has format {found}, from a newer truegreen; upgrade to open it")
    return _read(folder / "run.json", RunRecord)


def _read(path: Path, kind: type[Stored]) -> Stored:
    try:
        return unpack(path.read_bytes(), kind)
    except (FileNotFoundError, ValueError, msgspec.MsgspecError) as error:
        advice = "start a new run; each attempt's change.patch is still in the run's folder, for `git apply`"
        raise DamagedError(f"the record {path} is damaged ({error}); {advice}") from None


@contextlib.contextmanager
def holding(run_id: str) -> Iterator[None]:
    """Lock a run against other writers. Read its record inside the block, or it may be out of date.

    Secrets are masked in an error that is raised inside.
    """
    path = runs_home() / run_id / "lock"
    while True:
        with locked(path) as held:
            if held:
                with _masking_errors(path.parent):
                    yield
                return
        if is_running(run_id):  # otherwise it was held by a read-only command
            raise UsageError(f"run {run_id} is still going")
        time.sleep(0.01)


@contextlib.contextmanager
def _masking_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except TruegreenError as error:
        try:
            record = read_record(folder)
            mask = Masker(Path(record.root), record.folder)
        except (UsageError, OSError):  # the run failed before its record was written
            mask = Masker()
        mask.mask_error(error)
        raise


def is_running(run_id: str) -> bool:
    with locked(runs_home() / run_id / "lock", shared=True) as free:
        return not free


class RunLog:
    """Writes each step of a run to its folder, masks secrets, and sends events to the listener."""

    def __init__(self, record: RunRecord, listener: Listener = ignore) -> None:
        self.record = record
        self.folder = runs_home() / record.id
        self.mask = Masker(Path(record.root), record.folder)
        self.attempts: list[Attempt] = []
        while (path := self.folder_of(len(self.attempts) + 1) / "attempt.json").exists():
            self.attempts.append(_read(path, Attempt))
        self._listener = listener
        self._current = len(self.attempts)
        self._clock_zero = time.monotonic() - record.spent.seconds

    @property
    def spent(self) -> Spent:
        return replace(self.record.spent, seconds=time.monotonic() - self._clock_zero)

    def folder_of(self, attempt: int) -> Path:
        return self.folder / f"attempt-{attempt}"

    def patch_of(self, attempt: int) -> Path:
        """The attempt's whole change, from the start of the run."""
        return self.folder_of(attempt) / "change.patch"

    def unfinished(self, attempt: int) -> Path:
        """Where to save the work of an agent call that failed or was interrupted."""
        return self.folder_of(attempt) / f"unfinished-{time.time_ns() // 1000}.patch"

    def emit(self, kind: EventKind, text: str) -> None:
        self._listener(Event(kind, self.mask(text), self._current, self.record.spent.cost))

    def update(self, **changes: object) -> None:
        changes |= {name: self.mask(changes[name]) for name in _MESSAGES if changes.get(name)}
        self.record = replace(self.record, **changes)
        if not (self.folder / "origin").exists():  # identifies the repository if run.json is damaged
            write_whole(self.folder / "origin", os.fsencode(self.record.root))
        write_whole(self.folder / "run.json", pack(self.record))

    def begin(self, attempt: int, prompt: str) -> None:
        self._current = attempt
        write_whole(self.folder_of(attempt) / "prompt.txt", prompt.encode(errors="replace"))

    def charge(self, reply: Reply) -> None:
        spent = self.spent
        self.update(
            spent=replace(
                spent,
                cost=_plus(spent.cost, reply.cost),
                input_tokens=_plus(spent.input_tokens, reply.input_tokens),
                output_tokens=_plus(spent.output_tokens, reply.output_tokens),
            )
        )

    def save_unfinished(self, attempt: int, patch: bytes) -> None:
        if patch:
            write_whole(self.unfinished(attempt), patch)

    def generated(self, attempt: Attempt, patch: bytes) -> None:
        write_whole(self.patch_of(attempt.number), patch)
        self.attempts.append(self.mask(attempt))
        self._save_last()

    def judged(self, judgement: Judgement) -> None:
        self.attempts[-1] = replace(self.attempts[-1], judgement=self.mask(judgement))
        self._save_last()
        self.update(spent=self.spent)
        aside = " (set aside)" if judgement.set_aside else ""
        verdict = "" if judgement.reason.startswith("unproven: ") else f"{judgement.verdict}: "
        self.emit("verdict", f"{verdict}{judgement.reason}{aside}")

    def forget_last_judgement(self) -> None:
        """Have the loop judge the last attempt again, since the terms have changed."""
        if self.attempts:
            self.update(outcome=None)
            self.attempts[-1] = replace(self.attempts[-1], judgement=None)
            self._save_last()

    def _save_last(self) -> None:
        last = self.attempts[-1]
        write_whole(self.folder_of(last.number) / "attempt.json", pack(last))


def _plus(total: Number | None, more: Number | None) -> Number | None:
    return total if more is None else (total or 0) + more
