"""Runs the user's `notify` command, with one JSON event, when a run or a plan ends or needs a person."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from truegreen.api.next_steps import NextStep, next_steps, question_of
from truegreen.api.plan_next_steps import plan_next_steps, plan_question
from truegreen.core.errors import explain
from truegreen.core.events import Event, Listener
from truegreen.core.serialization import pack
from truegreen.core.text import clip, printable
from truegreen.core.verdict import SCHEMA
from truegreen.masking import Masker
from truegreen.records.log import RunLog
from truegreen.records.model import Outcome, RunRecord
from truegreen.records.plans import PlanRecord, TaskRecord
from truegreen.workspace.process import shell
from truegreen.workspace.process_cleanup import kill_group

TIMEOUT = 30.0  # seconds


class Notification(Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    event: Literal["ended", "needs_person", "error"]
    kind: Literal["run", "plan"]
    id: str
    root: str
    goal: str  # or the plan's file
    verdict: str  # or "error"
    reason: str
    question: str | None
    next_steps: tuple[NextStep, ...]
    branch: str | None
    tasks: tuple[TaskRecord, ...]
    seconds: float
    cost: float | None
    text: str = ""  # the above as a short message for a person


def notify_of_run(log: RunLog, error: Exception | None = None) -> None:
    """A task's run sends nothing, since its plan does."""
    record = log.record
    if not record.settings.notify or record.task:
        return
    question = question_of(log) or record.not_applied
    last = log.attempts[-1].judgement if log.attempts and record.applied is not None else None
    event = _event(record, error, question, next_steps(log))
    if problem := _send(record, event, last.files if last else ()):
        log.emit("notice", problem)


def notify_of_plan(record: PlanRecord, listener: Listener, error: Exception | None = None) -> None:
    if not record.settings.notify:
        return
    event = _event(record, error, plan_question(record), plan_next_steps(record))
    if problem := _send(record, event, () if record.to_branch else record.files):
        listener(Event("notice", problem, cost=record.spent.cost))


def _event(
    record: RunRecord | PlanRecord, error: Exception | None, question: str | None, steps: tuple[NextStep, ...]
) -> Notification:
    outcome: Outcome | None = None if error else record.outcome
    return Notification(
        event="error" if error else "needs_person" if question else "ended",
        kind="run" if isinstance(record, RunRecord) else "plan",
        id=record.id,
        root=record.root,
        goal=record.goal if isinstance(record, RunRecord) else record.file,
        verdict=outcome.verdict if outcome else "error",
        reason=explain(error) if error else outcome.reason if outcome else "",
        question=None if error else question,
        next_steps=steps,
        branch=record.to_branch,
        tasks=record.tasks if isinstance(record, PlanRecord) else (),
        seconds=record.spent.seconds,
        cost=record.spent.cost,
    )


def _text(event: Notification) -> str:
    about = clip(event.goal, 100) if event.kind == "run" else os.path.basename(event.goal)
    lines = [f"{event.verdict} in {os.path.basename(event.root)}: {about}", clip(event.question or event.reason, 600)]
    return printable("\n".join([*lines, *(f"{step.purpose}: {step.command}" for step in event.next_steps)]))


def _send(record: RunRecord | PlanRecord, event: Notification, applied: Collection[str]) -> str | None:
    """Run the command, and return a notice if that went wrong.

    It runs outside the sandbox, so it is refused if it names a file that the agent's change has `applied`.
    """
    command, root = record.settings.notify or "", Path(record.root)
    mask = Masker(root, record.folder)
    if edited := _named(command, root, record.folder, applied):
        problem: str | None = f"was not run, because the agent changed {edited}"
    else:
        event = mask(event)  # before the text is cut, which could leave half of a secret
        line = json.dumps(json.loads(pack(replace(event, text=_text(event)))))
        problem = _run(command, f"{line}\n".encode(), root / record.folder)
    return problem and clip(mask(f"the notify command {problem}"), 400)


def _named(command: str, root: Path, folder: str, files: Collection[str]) -> str | None:
    words = re.findall(r"[^\s;&|<>()'\"`=]+", command) + re.findall(r"(?<=['\"])[^'\"]+(?=['\"])", command)
    named = {os.path.realpath(root / folder / os.path.expanduser(os.path.expandvars(word))) for word in words}
    return next((file for file in files if os.path.realpath(root / file) in named), None)


def _run(command: str, event: bytes, folder: Path) -> str | None:
    """What went wrong, if anything did. Unlike a check, it may leave a process behind, as `mail` does to deliver."""
    try:
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as errors:
            source.write(event)
            source.seek(0)
            argv, nowhere = shell(command), subprocess.DEVNULL
            with subprocess.Popen(
                argv, cwd=folder, stdin=source, stdout=nowhere, stderr=errors, start_new_session=True
            ) as process:
                try:
                    code = process.wait(TIMEOUT)
                finally:
                    if process.poll() is None:
                        kill_group(process.pid)
            errors.seek(max(errors.seek(0, os.SEEK_END) - 65536, 0))
            said = errors.read(65536).decode(errors="replace").strip().rpartition("\n")[2]
    except subprocess.TimeoutExpired:
        return f"was ended after {TIMEOUT:g} seconds"
    except OSError as error:
        return f"could not run: {error}"
    return f"exited with status {code}{f': {said}' if said else ''}" if code else None
