"""Starts a plan, or carries one on."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from truegreen.agents import Agent
from truegreen.api.next_steps import question_of
from truegreen.api.plan_driver import PlanDriver
from truegreen.api.plan_file import plan_bytes, plan_in
from truegreen.api.plan_next_steps import log_of
from truegreen.api.plan_result import PlanResult
from truegreen.api.plan_tasks import Agents
from truegreen.api.worker import read_template, worker_again, worker_for
from truegreen.core.errors import UsageError
from truegreen.core.events import Listener, ignore
from truegreen.core.verdict import Verdict
from truegreen.judge.agent_choice import GivenAgents, OwnAgent, challenge_setting, named, second_agents_for
from truegreen.plans import Plan, read_plan, require_open_task
from truegreen.records.log import new_id
from truegreen.records.plans import FINISHED, PlanRecord, TaskRecord, holding_plan, plan_records, read_plan_record
from truegreen.settings import Settings
from truegreen.settings.resolve import Paths, overridden, path_list, resolve_settings
from truegreen.workspace.branch import require_identity, require_new_branch, tip_of
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace
from truegreen.workspace.store import Store

PathLike = str | os.PathLike[str]


def run_plan(
    file: PathLike,
    *,
    branch: str | None = None,
    keep_going: bool = False,
    task_time: float | None = None,
    task_cost: float | None = None,
    agent: str | OwnAgent | None = None,
    fallback: str | OwnAgent | None = None,
    examiner: str | OwnAgent | None = None,
    reviewer: str | OwnAgent | None = None,
    challenge: bool | None = None,
    challenger: str | OwnAgent | None = None,
    holdout: Paths | None = None,
    template: PathLike | None = None,
    path: PathLike = ".",
    on_event: Listener | None = None,
    **options: object,
) -> PlanResult:
    """Work through the open tasks of the plan in `file`, one run for each, in the repository at `path`.

    Each task is applied to the working tree, or committed on `branch`, and its box is ticked. `options` are the other
    arguments of `run`. `attempts`, `task_time` and `task_cost` hold for a task; `max_time` and `max_cost` for the plan.
    A relative `file` is looked for in `path`.
    """
    if agent is not None and options.get("agent_cmd") is not None:
        raise UsageError("give either an agent or an agent command, not both")
    _require_budgets(task_time, task_cost)
    repo, given = Repo.find(path), GivenAgents(examiner, reviewer, challenger, fallback)
    place, commit = Path(path, file).resolve(), repo.commit()
    plan = read_plan(plan_bytes(place), place.name)
    with holding_plan(str(repo.root), str(place)):
        with Workspace(repo) as workspace:
            start = workspace.store.run_start()
            settings, folder = resolve_settings(
                repo.folder,
                workspace.store.files(start),
                **options | {"check": options.get("check") or plan.checks or None},
                agent=named(agent),
                template=None if template is None else os.path.abspath(template),
                holdout=path_list(holdout),
                challenge=challenge_setting(challenge, challenger),
                **given.as_settings(),
            )
            if settings.withhold:
                raise UsageError("--withhold cannot be used with a plan; name the tests to hide with --holdout")
            own = None if isinstance(agent, str) else agent
            agents = _agents(settings, worker_for(settings, own), own, given)
            new = PlanRecord(
                id=new_id(),
                started=time.time(),
                root=str(repo.root),
                folder=folder,
                file=str(place),
                branch=repo.branch(),
                commit=commit,
                to_branch=branch,
                start=start,
                tree=start,
                agent=agents.worker.name,
                own_agents=agents.objects,
                settings=settings,
                template=read_template(repo.root / settings.template) if settings.template else None,
                keep_going=keep_going,
                task_time=task_time,
                task_cost=task_cost,
            )
            record = _record_for(workspace.store, new, plan)
        return PlanDriver(record, agents, on_event or ignore).work()


def carry_on(
    plan_id: str,
    answer: Callable[[], None] = lambda: None,
    /,
    *,
    agent: OwnAgent | None = None,
    given: GivenAgents | None = None,
    on_event: Listener | None = None,
    task_time: float | None = None,
    task_cost: float | None = None,
    **budgets: object,
) -> PlanResult:
    """Go on with a recorded plan. The caller holds no run's lock. The budgets, if given, replace the plan's.

    `answer` records a person's reply or acceptance. It is called once it is known that the plan can go on.
    """
    _require_budgets(task_time, task_cost)
    record, given = read_plan_record(plan_id), given or GivenAgents()
    with holding_plan(record.root, record.file):
        record = read_plan_record(plan_id)
        if record.undone:
            raise UsageError(f"plan {record.id} was undone; `truegreen run --plan FILE` starts it again")
        for role in sorted(set(record.own_agents) - {*given.objects(), "agent" if agent else ""}):
            raise UsageError(f"plan {record.id} had a Python {role}; pass it again, as in truegreen.resume({role}=...)")
        settings = overridden(record.settings, "", **budgets)
        worker = worker_again(settings, None if "agent" in record.own_agents else record.agent, agent)
        record = replace(record, task_time=task_time or record.task_time, task_cost=task_cost or record.task_cost)
        if task_time or task_cost or settings != record.settings:
            record = replace(record, tasks=tuple(map(_with_another_try, record.tasks)))
        agents = _agents(settings, worker, agent, given)
        driver = PlanDriver(replace(record, settings=settings), agents, on_event or ignore)
        answer()
        return driver.work()


def _require_budgets(task_time: float | None, task_cost: float | None) -> None:
    for name, budget in (("--task-time", task_time), ("--task-cost", task_cost)):
        if budget is not None and not 0 < budget <= 1e9:
            raise UsageError(f"{name} must be more than 0, and at most 1e9")


def _with_another_try(step: TaskRecord) -> TaskRecord:
    """New budgets or terms reopen a parked task, unless it waits for a person. Its run goes on."""
    log = log_of(step) if step.state == "parked" else None
    return replace(step, state="open") if log and not question_of(log) else step


def _agents(settings: Settings, worker: Agent, own: OwnAgent | None, given: GivenAgents) -> Agents:
    return Agents(worker, second_agents_for(settings, given, worker), (*["agent"] * bool(own), *given.objects()))


def _record_for(store: Store, new: PlanRecord, plan: Plan) -> PlanRecord:
    """The record to work on: that of an earlier run of this file that can be carried on, or else `new`."""
    repo, file, branch = store.repo, Path(new.file), new.to_branch
    same = (one for one in reversed(plan_records(repo.root)) if (one.file, one.to_branch) == (new.file, branch))
    earlier, tip = next(same, None), tip_of(repo, branch) if branch else ""
    if earlier and _can_carry_on(repo, earlier, tip):
        if earlier.outcome and earlier.outcome.verdict is Verdict.EARNED:
            done = {step.key for step in earlier.tasks if step.state in FINISHED}
            if tip == earlier.tip and all(task.done or task.key in done for task in plan.tasks):
                raise UsageError(f"the plan {file.name} has no open task: all are done on the branch {branch}")
        return _run_again(earlier, new)
    require_open_task(plan, file.name)
    if not branch:
        return new
    copy = plan_in(store, store.tree_of(tip), file) if tip else None
    still_open = {task.key for task in plan.tasks if not task.done}
    if not (copy and any(task.done and task.key in still_open for task in copy.tasks)):
        require_new_branch(repo, branch)
        return new
    require_identity(repo)  # the branch is this plan's, though its record is gone
    return replace(new, tip=tip, tree=store.tree_of(tip), start=store.tree_of(tip))


def _can_carry_on(repo: Repo, earlier: PlanRecord, tip: str) -> bool:
    if earlier.undone:
        return False
    if not earlier.to_branch:
        return earlier.branch == repo.branch() and not (earlier.outcome and earlier.outcome.verdict is Verdict.EARNED)
    # A plan that has no commit yet starts anew if it had ended, so that it sees what the user has changed since.
    return bool(tip and (earlier.tip or not earlier.outcome)) or not (tip or earlier.tip or earlier.outcome)


def _run_again(earlier: PlanRecord, new: PlanRecord) -> PlanRecord:
    """The earlier record with the new arguments. If it had stopped, it gets new budgets, and stopped tasks new runs."""

    def again(step: TaskRecord) -> TaskRecord:
        was_cut_short = min(earlier.left) <= 0 and step.state != "parked"  # by the plan's budget, and not its own
        is_stopped = earlier.outcome and step.state not in (*FINISHED, "running") and not was_cut_short
        return step.reopened() if is_stopped else step

    return replace(
        new,
        id=earlier.id,
        started=earlier.started,
        commit=earlier.commit,
        start=earlier.start,
        tree=earlier.tree,
        tip=earlier.tip,
        files=earlier.files,
        tasks=tuple(map(again, earlier.tasks)),
        whole=earlier.whole and again(earlier.whole),
        spent=earlier.spent,
        spent_earlier=earlier.spent if earlier.outcome else earlier.spent_earlier,
    )
