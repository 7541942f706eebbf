"""Works through a plan's tasks in order, and keeps its record and its boxes true to what their runs delivered."""

from __future__ import annotations

import contextlib
from pathlib import Path

from msgspec.structs import astuple, replace

from truegreen.api import plan_file
from truegreen.api.deliver import users_trees
from truegreen.api.notify import notify_of_plan
from truegreen.api.plan_result import PlanResult, result_of_plan
from truegreen.api.plan_tasks import Agents, TaskRuns, is_delivered, state_after
from truegreen.api.plan_undo import unfinished_undo
from truegreen.core.errors import TruegreenError, UsageError, explain
from truegreen.core.events import Event, EventKind, Listener
from truegreen.core.text import count
from truegreen.core.verdict import Verdict
from truegreen.masking import Masker
from truegreen.plans import read_plan
from truegreen.records.log import RunLog, holding, new_id, read_record, runs_home
from truegreen.records.model import Outcome, RunRecord, Spent
from truegreen.records.plans import DELIVERED, FINISHED, WHOLE, PlanRecord, TaskRecord, save_plan
from truegreen.workspace.branch import tip_of
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace
from truegreen.workspace.store import Store

WHOLE_TITLE = "Make the plan's tasks work together"


class PlanDriver:
    """The caller holds the plan's lock. Each step is on disk before the next, and can be repeated after a kill."""

    def __init__(self, record: PlanRecord, agents: Agents, listener: Listener) -> None:
        if any(step.state in DELIVERED and (run := _run_of(step)) and not is_delivered(run) for step in record.steps):
            raise UsageError(unfinished_undo(record.id))
        self._record = record
        self._listener = listener
        self._file = Path(record.file)
        self._repo = Repo.find(record.root)
        self._mask = Masker(self._repo.root, record.folder)
        self._plan = read_plan(plan_file.plan_bytes(self._file), self._file.name)
        self._runs = TaskRuns(agents, self._forward)
        self._counted = 0.0  # the part of the present run's cost that the plan's total has already
        self._is_first_step = True
        self._said: set[str] = set()

    def work(self) -> PlanResult:
        self._update(outcome=None, error=None)
        try:
            outcome = None
            while outcome is None:
                with Workspace(self._repo) as workspace:  # closing it frees the copies for the next task
                    outcome = self._step(workspace)
            self._update(outcome=self._mask(outcome))
        except BaseException as error:
            with contextlib.suppress(OSError):  # a full disk must not hide the first error
                self._update(error=self._mask(str(error)) if isinstance(error, TruegreenError) else None)
            if isinstance(error, Exception):
                notify_of_plan(self._record, self._listener, error)
            raise
        notify_of_plan(self._record, self._listener)
        return result_of_plan(self._record)

    def _step(self, workspace: Workspace) -> Outcome | None:
        """Work on one task. Returns the plan's outcome if it ends or stops here."""
        for step in self._record.steps:  # a person's decision, or a kill, may have left a delivered run unrecorded
            if step.state not in FINISHED and (run := _run_of(step)) and is_delivered(run):
                self._settle(workspace.store, step, RunLog(run))
        self._follow_branch(workspace.store)
        self._follow_file(workspace.store)
        self._is_first_step = False
        if (due := self._next(workspace.store)) is None:
            return self._closing_outcome()
        return self._out_of_budget() or self._work_on(workspace, due)

    def _next(self, store: Store) -> TaskRecord | None:
        record = self._record
        waiting = [step for step in record.tasks if step.state not in FINISHED]
        started = [step for step in waiting if step.state == "running" or _is_answered(step)]
        if due := started or [step for step in waiting if step.state != "parked"]:
            return due[0]
        if waiting or (record.whole and record.whole.state in FINISHED):
            return None
        if record.whole or self._runs.needs_last_step(store, record):
            return record.whole or TaskRecord(key=WHOLE, number=0, title=WHOLE_TITLE)
        return None

    def _work_on(self, workspace: Workspace, step: TaskRecord) -> Outcome | None:
        run = self._runs.run_for(workspace, self._record, self._plan, step, _run_of(step), new_id())
        if run.id != step.run:
            step = replace(step.reopened(), run=run.id)
        step = replace(step, state="running", reason="")
        self._put(step)
        self._announce(step, step.title)
        self._counted = step.spent.cost or 0
        with holding(run.id):
            log = self._runs.work(workspace, self._record, step)
            step = self._settle(workspace.store, step, log)
        if step.state in FINISHED:
            return None
        assert log.record.outcome
        if log.record.outcome.stop in ("time", "cost") and (used_up := self._out_of_budget()):
            return used_up
        if self._record.keep_going and step.number:
            self._put(step := replace(step, state="parked"))
            self._announce(step, "parked; later tasks are tried without it")
            return None
        return _stopped_by(step, log.record)

    def _settle(self, store: Store, step: TaskRecord, log: RunLog) -> TaskRecord:
        """Record how a step's run ended. The box is ticked first, so a delivered task with an open box was unticked."""
        record, run = self._record, log.record
        state, reason = state_after(log)
        spent = _added(record.spent, run.spent, step.spent)
        step = replace(step, state=state, reason=self._mask(reason), attempts=len(log.attempts), spent=run.spent)
        self._record = replace(record, spent=spent, whole=None if step.number else record.whole)
        if state in DELIVERED:
            start, tree = users_trees(store, log, run.applied or len(log.attempts))
            files = tuple(dict.fromkeys((*record.files, *(file.path for file in store.change(start, tree).files))))
            step = replace(step, commit=run.committed if run.committed != (record.tip or run.parent) else None)
            tree = plan_file.with_tick(store, tree, run.task) if run.task and run.committed else tree
            self._record = replace(self._record, tree=tree, tip=run.committed, files=files)
            self._tick(store, step)
        self._put(step)
        self._announce(step, f"{state}: {reason}")
        return step

    def _tick(self, store: Store, step: TaskRecord) -> None:
        if step.number and step.run and not self._record.to_branch:
            try:
                plan_file.tick(store, self._file, step.key, runs_home() / step.run)
            except (TruegreenError, OSError) as error:
                self._emit("notice", f"task {step.number} is done, but its box was not ticked: {explain(error)}")

    def _follow_branch(self, store: Store) -> None:
        """Take in what the user has done on the branch. A task whose commit they dropped is open again."""
        record = self._record
        if not (record.to_branch and record.tip) or (tip := tip_of(self._repo, record.to_branch)) == record.tip:
            return
        if not tip:
            raise UsageError(f"the branch {record.to_branch} is gone; `truegreen run --plan FILE` starts again")
        if any(step.state == "running" and (run := _run_of(step)) and run.not_applied for step in record.steps):
            return  # a kill came while that run was committing, so the new commit may be its own
        change = store.change(store.tree_of(record.tip), tip_tree := store.tree_of(tip))
        tree = store.with_entries(
            record.tree, {file.path: store.files(tip_tree).entry(file.path) for file in change.files}
        )
        runs = set(self._repo.ask("log", "--format=%(trailers:key=Truegreen-Run,valueonly)", "-n5000", tip).split())
        tasks = tuple(step.reopened() if step.commit and step.run not in runs else step for step in record.tasks)
        self._update(tip=tip, tree=tree, tasks=tasks, whole=None)

    def _follow_file(self, store: Store) -> None:
        """Read the plan again, since the user may add, drop, reword, tick or move tasks while it runs."""
        record = self._record
        try:
            self._plan = read_plan(plan_file.plan_bytes(self._file), self._file.name)
        except UsageError as error:
            self._emit("notice", f"going on with the plan as it was last read: {error}")
            return
        copy = plan_file.plan_in(store, record.tree, self._file) if record.tip and self._is_first_step else None
        done = {task.key for task in (*self._plan.tasks, *(copy.tasks if copy else ())) if task.done}
        known = {step.key: step for step in record.tasks}
        if record.to_branch and not self._is_first_step:
            done |= {key for key, step in known.items() if step.state == "done"}
        tasks = []
        for number, task in enumerate(self._plan.tasks, 1):
            step = known.pop(task.key, None) or TaskRecord(key=task.key, number=number, title=self._mask(task.title))
            tasks.append(self._as_in_file(store, replace(step, number=number), task.key in done))
        gone = [step for step in known.values() if step.state in DELIVERED]
        self._update(tasks=(*gone, *tasks))

    def _as_in_file(self, store: Store, step: TaskRecord, is_ticked: bool) -> TaskRecord:
        if step.state in DELIVERED:
            if is_ticked or self._record.to_branch:
                return step
            if self._is_first_step:
                return step.reopened()
            self._tick(store, step)  # an editor has saved an older text over the tick
            return step
        if is_ticked and not (step.state == "running" and (run := _run_of(step)) and run.not_applied):
            return replace(step, state="done")
        return step.reopened() if step.state == "done" else step

    def _closing_outcome(self) -> Outcome:
        if (parked := self._record.waiting) and (run := _run_of(parked)):
            return _stopped_by(parked, run)
        states = [step.state for step in self._record.tasks]
        others = [f"{states.count(state):,} {state}" for state in ("unproven", "accepted") if state in states]
        detail = f" ({', '.join(others)})" if others else ""
        return Outcome(Verdict.EARNED, "earned", f"{count(len(states), 'task')} done{detail}")

    def _out_of_budget(self) -> Outcome | None:
        (seconds, cost), limits = self._record.left, self._record.settings
        if cost <= 0:
            return Outcome(Verdict.RED, "cost", f"the plan's budget of ${limits.max_cost:.2f} is used up")
        if seconds <= 0:
            return Outcome(Verdict.RED, "time", f"the plan's budget of {limits.max_time:g} seconds is used up")
        return None

    def _put(self, step: TaskRecord) -> None:
        if step.key == WHOLE:
            self._update(whole=step)
        else:
            self._update(tasks=tuple(step if one.key == step.key else one for one in self._record.tasks))

    def _update(self, **changes: object) -> None:
        self._record = replace(self._record, **changes)
        save_plan(self._record)

    def _announce(self, step: TaskRecord, text: str) -> None:
        name = f"task {step.number} of {len(self._plan.tasks)}" if step.number else WHOLE
        self._emit("task", f"{name}: {text}")

    def _emit(self, kind: EventKind, text: str) -> None:
        self._listener(Event(kind, self._mask(text), cost=self._record.spent.cost, plan=self._record.id))

    def _forward(self, event: Event) -> None:
        """Pass a run's event on, with the cost of the whole plan. What every run says at its start is said once."""
        if event.kind == "notice" and event.text in self._said:
            return
        if event.kind == "notice" and not event.attempt:
            self._said.add(event.text)
        total = self._record.spent.cost
        cost = total if event.cost is None else (total or 0) + event.cost - self._counted
        self._listener(replace(event, cost=cost, plan=self._record.id))


def _run_of(step: TaskRecord) -> RunRecord | None:
    return read_record(runs_home() / step.run) if step.run and (runs_home() / step.run / "run.json").exists() else None


def _is_answered(step: TaskRecord) -> bool:
    """Whether a person has replied to a stopped task, or accepted it."""
    run = _run_of(step)
    return run is not None and (run.outcome is None or (run.accepted and not run.not_applied))


def _stopped_by(step: TaskRecord, run: RunRecord) -> Outcome:
    reason = f"{f'task {step.number}' if step.number else WHOLE}: {step.reason}"
    if run.outcome is None or run.not_applied:
        return Outcome(Verdict.REVIEW, "review", reason)
    return replace(run.outcome, reason=reason)


def _added(total: Spent, now: Spent, counted: Spent) -> Spent:
    """`total` with what a run has spent since it was last counted."""
    figures = zip(astuple(total), astuple(now), astuple(counted), strict=True)
    return Spent(*(whole if run is None else (whole or 0) + run - (old or 0) for whole, run, old in figures))
