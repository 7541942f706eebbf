"""The record of a plan: the state of each task, and the run that worked on it."""

from __future__ import annotations

import contextlib
import hashlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from truegreen.core.errors import UsageError
from truegreen.core.serialization import pack, unpack
from truegreen.records.log import DamagedError, Versioned
from truegreen.records.model import FORMAT, Outcome, Spent
from truegreen.settings import Settings
from truegreen.workspace.disk import locked, state_home, write_whole

TaskState = Literal[
    "open", "running",
    "done",  # its box was ticked, but not by this plan's runs
    "earned", "unproven", "accepted",  # its change is delivered, and its box is ticked
    "blocked", "review", "red", "unearned",  # it stopped the plan
    "parked",  # it would have stopped the plan, and later tasks were tried without it
]  # fmt: skip
DELIVERED: tuple[TaskState, ...] = ("earned", "unproven", "accepted")
FINISHED: tuple[TaskState, ...] = ("done", *DELIVERED)
WHOLE = "the whole plan"  # the key of the last step, which checks and challenges all the tasks together


class TaskRecord(Struct, frozen=True, kw_only=True):
    key: str
    number: int  # its place in the plan file, from 1; 0 for the last step
    title: str
    state: TaskState = "open"
    run: str | None = None  # the id of its run, once it has started
    reason: str = ""  # the proof, or why it stopped
    commit: str | None = None  # on the plan's branch
    attempts: int = 0
    spent: Spent = Spent()

    def reopened(self) -> TaskRecord:
        return TaskRecord(key=self.key, number=self.number, title=self.title)


class PlanRecord(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: str
    started: float
    root: str
    folder: str  # where the check runs, from the root
    file: str  # the plan file's absolute path
    branch: str  # the user's branch when the plan began
    commit: str  # and HEAD
    to_branch: str | None = None  # the branch that gets a commit for each task
    start: str  # the git tree that the first task began from
    tree: str  # and the one that the last delivered task left
    tip: str | None = None  # the commit of `to_branch` that has that tree
    files: tuple[str, ...] = ()  # that the delivered tasks changed
    agent: str
    own_agents: tuple[str, ...] = ()  # the roles, such as "agent" and "challenger", that are Python objects
    settings: Settings
    template: str | None = None  # the text of the user's template
    keep_going: bool = False
    task_time: float | None = None
    task_cost: float | None = None
    tasks: tuple[TaskRecord, ...] = ()
    whole: TaskRecord | None = None  # the last step, if it was needed
    spent: Spent = Spent()  # by the runs that have ended or stopped
    spent_earlier: Spent = Spent()  # the part of that from before the plan was last run again, with new budgets
    outcome: Outcome | None = None
    error: str | None = None  # why it stopped without an outcome
    undone: bool = False

    @property
    def steps(self) -> tuple[TaskRecord, ...]:
        """The tasks, and then the last step."""
        return (*self.tasks, self.whole) if self.whole else self.tasks

    @property
    def left(self) -> tuple[float, float]:
        """The seconds and the dollars that the plan may still spend."""
        seconds = self.spent.seconds - self.spent_earlier.seconds
        cost = (self.spent.cost or 0) - (self.spent_earlier.cost or 0)
        return self.settings.max_time - seconds, self.settings.max_cost - cost

    @property
    def waiting(self) -> TaskRecord | None:
        """The step that a person should look at first: the one that stopped the plan, or else a parked one."""
        stopped = [step for step in self.steps if step.run and step.state not in ("open", "running", *FINISHED)]
        return min(stopped, key=lambda step: step.state == "parked", default=None)


def plans_home() -> Path:
    return state_home() / "plans"


def folder_of(plan_id: str) -> Path:
    return plans_home() / plan_id


def save_plan(record: PlanRecord) -> None:
    write_whole(folder_of(record.id) / "plan.json", pack(record))


def read_plan_record(plan_id: str) -> PlanRecord:
    path = folder_of(plan_id) / "plan.json"
    try:
        data = path.read_bytes()
        if (found := unpack(data, Versioned).format) > FORMAT:
            raise UsageError(f"plan {plan_id} has format {found}, from a newer truegreen; upgrade to open it")
        return unpack(data, PlanRecord)
    except (FileNotFoundError, ValueError, msgspec.MsgspecError) as error:
        raise DamagedError(f"the record {path} is damaged ({error}); run the plan file again") from None


def plan_records(root: Path | None) -> list[PlanRecord]:
    """The plans of one repository, or of all, oldest first. One that cannot be read is skipped."""
    found = []
    for path in plans_home().glob("*/plan.json"):
        with contextlib.suppress(UsageError):
            found.append(read_plan_record(path.parent.name))
    return sorted((r for r in found if root is None or r.root == str(root)), key=lambda record: record.started)


def find_plan(part: str) -> PlanRecord | None:
    """The only plan whose id is, starts with or ends with `part`. None if there is no such plan."""
    names = [path.parent.name for path in plans_home().glob("*/plan.json")]
    matches = [name for name in names if part and (name.startswith(part) or name.endswith(part))]
    return read_plan_record(matches[0]) if len(matches) == 1 else None


@contextlib.contextmanager
def holding_plan(root: str, file: str) -> Iterator[None]:
    """Lock a plan file against other runs in this repository. Read its record inside the block."""
    while True:
        with locked(_lock_of(root, file)) as held:
            if held:
                yield
                return
        if _is_locked(root, file):  # otherwise it was held by a read-only command
            raise UsageError(f"the plan {os.path.basename(file)} is already running; `truegreen show` shows it")
        time.sleep(0.01)


def state_of_plan(record: PlanRecord) -> str:
    """The verdict, or else "running", "error" or "interrupted"."""
    if record.outcome:
        return record.outcome.verdict
    return "running" if _is_locked(record.root, record.file) else "error" if record.error else "interrupted"


def _is_locked(root: str, file: str) -> bool:
    with locked(_lock_of(root, file), shared=True) as free:
        return not free


def _lock_of(root: str, file: str) -> Path:
    name = hashlib.sha256(os.fsencode(f"{root}\n{file}")).hexdigest()[:12]
    return plans_home() / f"{name}.lock"
