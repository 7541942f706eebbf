"""A plan as its views show it: the plan's record, joined with the run of each task."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.api.next_steps import NextStep
from truegreen.api.plan_next_steps import log_of, plan_next_steps
from truegreen.core.text import count, duration, listed
from truegreen.judge.judgement import Judgement
from truegreen.masking import Masker
from truegreen.records.acceptances import as_accepted
from truegreen.records.log import RunLog
from truegreen.records.model import agents_of
from truegreen.records.plans import DELIVERED, FINISHED, PlanRecord, TaskRecord, state_of_plan

_UNDER_WAY = ("running", "interrupted", "error")


class TaskView(NamedTuple):
    number: int  # 0 for the last step, which checks all the tasks together
    title: str
    state: str  # a task's state, or the plan's "interrupted" or "error" for the task that was under way
    reason: str
    commit: str | None
    run: str | None
    log: RunLog | None  # None if it has not started, or if its run's record is gone

    @property
    def stopped(self) -> bool:
        return self.state not in ("open", "running", *FINISHED)

    @property
    def judgement(self) -> Judgement | None:
        last = self.log.attempts[-1].judgement if self.log and self.log.attempts else None
        return as_accepted(last) if last and self.log and self.log.record.accepted else last

    @property
    def evidence(self) -> Judgement | None:
        """The judgement, unless the agent only asked a question. Then there is no change to say anything about."""
        asked = self.log and self.log.attempts and self.log.attempts[-1].blocked
        return None if asked and self.judgement and not self.judgement.files else self.judgement

    @property
    def seconds(self) -> float:
        """A run's record has its time up to its last step, and the step under way may be a long one."""
        if not self.log:
            return 0.0
        since = time.time() - (self.log.folder / "run.json").stat().st_mtime if self.state == "running" else 0
        return self.log.record.spent.seconds + max(since, 0)

    @property
    def agents(self) -> list[str]:
        return agents_of(self.log.record, self.log.attempts) if self.log and self.log.attempts else []

    @property
    def facts(self) -> list[str]:
        """What its run has used, and its commit."""
        facts = [f"commit {self.commit[:10]}"] if self.commit else []
        if not self.log:
            return facts
        record, attempts = self.log.record, [one for one in self.log.attempts if not one.carried]
        aside = sum(bool(one.judgement and one.judgement.set_aside) for one in attempts)
        found = len(self.judgement.counterexamples) if self.judgement else 0
        return [
            *([count(len(attempts), "attempt") + f" ({aside} set aside)" * bool(aside)] if attempts else []),
            *([count(found, "counterexample")] if found else []),
            *([f"by {', '.join(self.agents)}"] if self.agents not in ([], [record.agent]) else []),
            duration(self.seconds),
            *([] if record.spent.cost is None else [f"${record.spent.cost:.2f}"]),
            *facts,
        ]


class PlanView(NamedTuple):
    """Titles and reasons are masked."""

    record: PlanRecord
    name: str  # the plan file, from the root if it is in the repository
    state: str  # the verdict, or else "running", "error" or "interrupted"
    reason: str
    steps: list[TaskView]
    seconds: float
    cost: float | None
    check: tuple[str, ...]
    next_steps: tuple[NextStep, ...]

    @property
    def tasks(self) -> list[TaskView]:
        return [step for step in self.steps if step.number]

    @property
    def agents(self) -> list[str]:
        return list(dict.fromkeys(name for step in self.steps for name in step.agents)) or [self.record.agent]

    @property
    def notes(self) -> list[str]:
        """What the tasks' runs say about the branch's contents."""
        records = [step.log.record for step in self.steps if step.log]
        has_branch = any(record.committed for record in records)
        return list(dict.fromkeys(note for record in records if has_branch for note in record.branch_notes))

    @property
    def delivery(self) -> str:
        """Where the finished tasks are. Empty if there are none."""
        record = self.record
        if not (record.files and any(step.state in DELIVERED for step in self.steps)):
            return ""
        place = f"On the branch {record.to_branch}" if record.to_branch else "In your working tree, uncommitted"
        return f"{place}: {listed(list(record.files))}"


def plan_view(record: PlanRecord) -> PlanView:
    mask, state = Masker(Path(record.root), record.folder), state_of_plan(record)
    steps = [_task_view(task, state, mask) for task in record.steps]
    unfinished = [
        replace(step.log.record.spent, seconds=step.seconds) for step in steps if step.log and step.state in _UNDER_WAY
    ]
    counted = [task.spent for task in record.steps if task.state == "running"]
    seconds = record.spent.seconds + sum(one.seconds for one in unfinished) - sum(one.seconds for one in counted)
    cost = record.spent.cost
    if any(one.cost is not None for one in unfinished):
        cost = (cost or 0) + sum(one.cost or 0 for one in unfinished) - sum(one.cost or 0 for one in counted)
    reason = record.outcome.reason if record.outcome else record.error or progress_of(record)
    checks = [
        step.log.record.settings.check
        for step in steps
        if step.log and step.log.record.task and step.log.record.task.has_check
    ]
    check = mask(checks[-1] if checks else record.settings.check)
    following = () if state == "running" else plan_next_steps(record)
    return PlanView(record, mask(name_of(record)), state, mask(reason), steps, seconds, cost, check, following)


def _task_view(task: TaskRecord, plan_state: str, mask: Masker) -> TaskView:
    if log := log_of(task):
        log.mask = mask  # one reading of the project's secrets serves every task
    under_way = plan_state if plan_state in _UNDER_WAY else "interrupted"
    state = under_way if task.state == "running" else task.state
    return TaskView(task.number, mask(task.title), state, mask(task.reason), task.commit, task.run, log)


def name_of(record: PlanRecord) -> str:
    inside = Path(record.file).is_relative_to(record.root)
    return os.path.relpath(record.file, record.root) if inside else os.path.basename(record.file)


def progress_of(record: PlanRecord) -> str:
    finished = sum(task.state in FINISHED for task in record.tasks)
    return f"{finished:,} of {count(len(record.tasks), 'task')} finished"


def tally(states: Iterable[str]) -> str:
    """As in "3 earned, 1 parked"."""
    return ", ".join(f"{number:,} {state}" for state, number in Counter(states).items())
