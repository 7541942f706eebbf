"""The run of one task of a plan: where it starts, what it may spend, and what its end means for the task."""

from __future__ import annotations

import time
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.agents import Agent, Reply
from truegreen.api.deliver import users_trees
from truegreen.api.drive import BASE_RUN, deliver_accepted, drive, saved_run
from truegreen.api.plan_file import path_in
from truegreen.core.events import Listener
from truegreen.core.text import clip
from truegreen.core.verdict import Verdict
from truegreen.judge.heldout.gather import gather, without
from truegreen.judge.judgement import Judgement
from truegreen.judge.plan_task import HEAD_RUN, UNPROVEN
from truegreen.judge.second_agents import SecondAgents
from truegreen.plans import Plan
from truegreen.records.acceptances import ACCEPTED
from truegreen.records.log import RunLog, holding, read_record, runs_home
from truegreen.records.model import Attempt, Outcome, RunRecord, TaskOfPlan
from truegreen.records.plans import FINISHED, PlanRecord, TaskRecord, TaskState
from truegreen.runners.detect import detect_check
from truegreen.settings import Settings
from truegreen.settings.reader import folders_up
from truegreen.workspace.context import RunContext
from truegreen.workspace.merge import carried_over
from truegreen.workspace.projects import Workspace
from truegreen.workspace.store import Store

NO_CHECK = ("true",)  # stands in until a task gives the project a check
TEXT_LIMIT = 2000  # of each later task, which every earlier one's record holds


class Agents(NamedTuple):
    worker: Agent
    others: SecondAgents
    objects: tuple[str, ...]  # the roles that are Python objects, which a record cannot hold


class _LastResult(NamedTuple):
    """Where the check's result on the tree that was delivered last is kept."""

    tree: str
    check: tuple[str, ...]
    file: Path


class TaskRuns:
    def __init__(self, agents: Agents, listener: Listener) -> None:
        self._agents = agents
        self._listener = listener
        self._last: _LastResult | None = None
        self._detected: tuple[tuple[str, ...], str] | None = None

    def run_for(
        self, workspace: Workspace, plan: PlanRecord, text: Plan, step: TaskRecord, old: RunRecord | None, run_id: str
    ) -> RunRecord:
        """The step's run, on disk: `old` if that can go on, or else a new one from the plan's present tree."""
        done = tuple(one.title for one in plan.tasks if one.state in FINISHED)
        if old and old.task and (old.not_applied or (old.task.done == done and _is_same_check(plan, old))):
            return old
        store = workspace.store
        start = _present_tree(store, plan)
        check, folder = self._check(workspace, plan, start)
        hides = plan.settings.holdout or self._agents.others.examiner
        hidden = gather(store, start, plan.settings.holdout) if hides else None
        visible = hidden.visible if hidden else start
        goal, task = _task_of(plan, text, step)
        task = replace(
            task,
            done=done,
            path=path_in(store, visible, Path(plan.file)),
            has_check=check != NO_CHECK,
            since=None if step.number else without(store, plan.start, hidden.roots if hidden else ()),
        )
        record = RunRecord(
            id=run_id,
            started=time.time(),
            root=plan.root,
            folder=folder,
            branch=plan.branch,
            commit=plan.commit if plan.to_branch else store.repo.commit(),
            start=visible,
            goal=goal,
            agent=self._agents.worker.name,
            own_agent="agent" in self._agents.objects,
            own_seconds=tuple(role for role in self._agents.objects if role != "agent"),
            settings=replace(plan.settings, check=check, allow=old.settings.allow if old else plan.settings.allow),
            plan=hidden,
            template=plan.template,
            to_branch=plan.to_branch,
            task=task,
        )
        with holding(run_id):
            log = RunLog(record)
            log.update()
            if result := self._result_on(store, plan, visible, check):
                result.replace(log.folder / BASE_RUN)
            if old:
                _take_over(store, RunLog(old), log)
            elif not step.number:
                _begin_with(store, log, visible)
        return log.record

    def work(self, workspace: Workspace, plan: PlanRecord, step: TaskRecord) -> RunLog:
        """Drive the step's run until it ends. The caller holds its lock."""
        assert step.run
        log = RunLog(read_record(runs_home() / step.run), self._listener)
        task, others = log.record.task, self._agents.others
        assert task
        if not log.record.accepted:
            if not task.has_check or task.accepted is not None:  # the plan's last step still challenges it
                others = others._replace(challenger=None)
            own, wanted = log.record.settings, plan.settings
            if (own.known_failure, own.refactor) != (wanted.known_failure, wanted.refactor):
                log.forget_last_judgement()
            drive(workspace, log, self._agents.worker, others, _with_budgets(plan, step, log))
            _accept_again(log)
        if log.record.accepted and not is_delivered(log.record):
            deliver_accepted(log)
        if is_delivered(log.record):
            last = log.attempts[-1]
            self._last = _LastResult(last.tree, log.record.settings.check, log.folder_of(last.number) / HEAD_RUN)
            if last.judgement and last.judgement.counterexamples:  # that run of the check was without them
                self._last = None
        return log

    def needs_last_step(self, store: Store, plan: PlanRecord) -> bool:
        """False if there is nothing to challenge or hold out, and the check is known to be green as things are."""
        if not any(step.run for step in plan.tasks):
            return False
        if self._agents.others.challenger or self._agents.others.examiner or plan.settings.holdout or not self._last:
            return True
        result = self._result_on(store, plan, _present_tree(store, plan), self._last.check)
        run = saved_run(result) if result and self._last.check != NO_CHECK else None
        return not (run and run.green)

    def _result_on(self, store: Store, plan: PlanRecord, tree: str, check: tuple[str, ...]) -> Path | None:
        """The file with the last task's result, if `tree` is the one that it was run on, but for the plan's ticks."""
        if not (self._last and self._last.check == check and self._last.file.exists()):
            return None
        differing = {store.repo.root / file.path for file in store.change(self._last.tree, tree).files}
        return self._last.file if differing <= {Path(plan.file)} else None

    def _check(self, workspace: Workspace, plan: PlanRecord, tree: str) -> tuple[tuple[str, ...], str]:
        """The check and its folder. If none was given, one is looked for before each task until it is found."""
        if plan.settings.check:
            return plan.settings.check, plan.folder
        if self._detected is None:
            root = workspace.repo.root
            with Workspace(workspace.repo) as own:  # closing it frees the copy
                if plan.tip:
                    settings = replace(plan.settings, setup=None)
                    copies = RunContext.create(own, tree, commit=plan.commit, folder="", settings=settings)
                    copies.prepare(copy := copies.acquire_copy("judge"), tree)
                    root = copy.root
                found = ((tuple(detect_check(root / place)), place) for place in folders_up(plan.folder))
                self._detected = next((one for one in found if one[0]), None)
        return self._detected or (NO_CHECK, plan.folder)


def is_delivered(run: RunRecord) -> bool:
    return bool(run.committed) if run.to_branch else run.applied is not None


def state_after(log: RunLog) -> tuple[TaskState, str]:
    """What the end of its run makes of a task, and why."""
    run, outcome = log.record, log.record.outcome
    if is_delivered(run):
        is_earned = outcome and outcome.verdict is Verdict.EARNED and run.applied in (None, len(log.attempts))
        was_accepted = run.task and run.task.accepted is not None and len(log.attempts) == 1
        if run.accepted or was_accepted or not (outcome and is_earned):
            return "accepted", "a person accepted it after review"
        judgement = log.attempts[-1].judgement
        unproven = [one.message for one in judgement.findings if one.kind == UNPROVEN] if judgement else []
        return ("unproven", unproven[0]) if unproven else ("earned", outcome.reason)
    if run.not_applied or outcome is None:
        return "review", f"its change was not delivered: {run.not_applied or 'it was taken back'}"
    if outcome.stop == "blocked" and outcome.verdict is Verdict.REVIEW:
        return "blocked", outcome.reason
    last = log.attempts[-1].judgement if log.attempts else None
    reason = f"{outcome.reason}; {last.reason}" if last and last.reason != outcome.reason else outcome.reason
    states: dict[Verdict, TaskState] = {Verdict.RED: "red", Verdict.UNEARNED: "unearned"}
    return states.get(outcome.verdict, "review"), reason


def _present_tree(store: Store, plan: PlanRecord) -> str:
    return plan.tree if plan.to_branch else store.run_start()


def _is_same_check(plan: PlanRecord, run: RunRecord) -> bool:
    return not plan.settings.check or (plan.settings.check, plan.folder) == (run.settings.check, run.folder)


def _task_of(plan: PlanRecord, text: Plan, step: TaskRecord) -> tuple[str, TaskOfPlan]:
    """A step's goal, and its place in the plan."""
    waiting = {one.key for one in plan.tasks if one.state not in FINISHED} - {step.key}
    later = [task for task in text.tasks if task.key in waiting]
    own = next((task for task in text.tasks if task.key == step.key), None)
    return own.text if own else "\n\n".join(task.text for task in text.tasks), TaskOfPlan(
        plan=plan.id,
        key=step.key,
        number=step.number,
        title=step.title,
        file=plan.file,
        section=own.section if own else "",
        context=text.context,
        later=tuple(task.title for task in later),
        later_texts=tuple(clip(task.text, TEXT_LIMIT) for task in later),
    )


def _with_budgets(plan: PlanRecord, step: TaskRecord, log: RunLog) -> Settings:
    """The plan's settings, with what this run may spend in all. A reply may have raised its attempts."""
    (seconds, cost), own = plan.left, log.record.settings
    carried = sum(attempt.carried for attempt in log.attempts)
    return replace(
        plan.settings,
        check=own.check,
        allow=tuple(dict.fromkeys((*plan.settings.allow, *own.allow))),
        attempts=plan.settings.attempts + max([carried, *(reply.after for reply in log.record.replies)]),
        max_time=min(seconds + step.spent.seconds, plan.task_time or 1e9),
        max_cost=min(cost + (step.spent.cost or 0), plan.task_cost or 1e9),
    )


def _begin_with(store: Store, log: RunLog, tree: str) -> None:
    """Make `tree` the run's first attempt, so that it is judged before the agent is called."""
    start = log.record.start
    files = tuple(file.path for file in store.change(start, tree).files)
    log.generated(Attempt(1, start, tree, files, Reply(), 0.0, carried=True), store.patch(start, tree))


def _take_over(store: Store, old: RunLog, log: RunLog) -> None:
    """Put an earlier run's work on the present tree, with the person's answers. Work that does not fit is redone."""
    kept = [one for one in old.attempts if one.judgement and not one.judgement.set_aside]
    last = old.attempts[-1] if old.record.accepted else kept[-1] if kept else None
    tree = None
    has_work = last and last.blocked is None and last.unfinished is None and last.tree != old.record.start
    if last and (old.record.accepted or old.record.replies or has_work):
        ends = (old.record.start, last.tree) if old.record.plan else users_trees(store, old, last.number)
        tree = carried_over(store, *ends, onto=log.record.start)
    if tree:
        _begin_with(store, log, tree)
    assert log.record.task
    accepted = _doubts(last.judgement) if tree and old.record.accepted and last and last.judgement else None
    after = len(log.attempts) if accepted is None else 0  # an accepted change needs no further attempt
    replies = tuple(replace(reply, after=after) for reply in old.record.replies)
    log.update(replies=replies, task=replace(log.record.task, accepted=accepted))


def _accept_again(log: RunLog) -> None:
    """An acceptance holds for the same change on a later tree, if the judge has no new doubt about it there."""
    run = log.record
    if not (run.task and run.task.accepted is not None and len(log.attempts) == 1 and not is_delivered(run)):
        return
    judgement = log.attempts[0].judgement
    if judgement and judgement.verdict is Verdict.REVIEW and set(_doubts(judgement)) <= set(run.task.accepted):
        log.update(accepted=True, outcome=Outcome(Verdict.EARNED, "accepted", ACCEPTED))


def _doubts(judgement: Judgement) -> tuple[str, ...]:
    return tuple(f"{one.kind} {one.path or ''}" for one in judgement.findings if one.level != "note")
