"""Starts or resumes a run of the loop, and applies or undoes its change."""

from __future__ import annotations

import os
import shlex
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from truegreen.agents import Agent
from truegreen.api.deliver import put_in_place
from truegreen.api.drive import deliver_accepted, drive
from truegreen.api.plan import carry_on
from truegreen.api.plan_result import PlanResult
from truegreen.api.plan_undo import undo_plan
from truegreen.api.result import RunResult, require_committed, result_of
from truegreen.api.worker import read_template, worker_again, worker_for
from truegreen.core.errors import UsageError
from truegreen.core.events import Listener, ignore
from truegreen.judge.agent_choice import GivenAgents, OwnAgent, challenge_setting, named, second_agents_for
from truegreen.judge.heldout.gather import gather
from truegreen.judge.second_agents import SecondAgents
from truegreen.records import index
from truegreen.records.listing import runs_and_plans
from truegreen.records.log import RunLog, holding, new_id
from truegreen.records.model import RunRecord
from truegreen.records.plans import PlanRecord, find_plan
from truegreen.runners.detect import with_check
from truegreen.settings import Settings
from truegreen.settings.resolve import Paths, overridden, path_list, resolve_settings
from truegreen.workspace.branch import require_new_branch
from truegreen.workspace.git import Repo
from truegreen.workspace.placing import STAGING, writing_checkout
from truegreen.workspace.projects import Workspace
from truegreen.workspace.undo import MANIFEST, read_manifest, undo_change

PathLike = str | os.PathLike[str]
Texts = str | Sequence[str]

UNDONE = "it was taken back with `truegreen undo`"


def run(
    goal: str,
    *,
    check: Texts | None = None,
    agent: str | OwnAgent | None = None,
    agent_cmd: str | None = None,
    model: str | None = None,
    agent_args: Sequence[str] | None = None,
    fallback: str | OwnAgent | None = None,
    attempts: int | None = None,
    timeout: float | None = None,
    check_timeout: float | None = None,
    max_time: float | None = None,
    max_cost: float | None = None,
    steer: Literal["goal", "naive"] | None = None,
    template: PathLike | None = None,
    setup: str | None = None,
    copy_limit: int | None = None,
    protect: Texts | None = None,
    allow: Texts | None = None,
    known_failure: Texts | None = None,
    refactor: bool | None = None,
    junit: Texts | None = None,
    sandbox: Literal["auto", "require", "off"] | None = None,
    sealed: bool | None = None,
    allow_host: Texts | None = None,
    allow_write: Texts | None = None,
    holdout: Paths | None = None,
    holdout_limit: int | None = None,
    withhold: float | None = None,
    seed: int | None = None,
    examiner: str | OwnAgent | None = None,
    reviewer: str | OwnAgent | None = None,
    challenge: bool | None = None,
    challenger: str | OwnAgent | None = None,
    challenger_model: str | None = None,
    challenge_rounds: int | None = None,
    notify: str | None = None,
    apply: bool = True,
    branch: str | None = None,
    path: PathLike = ".",
    on_event: Listener | None = None,
) -> RunResult:
    """Drive an agent towards `goal` in a private copy of the repository at `path`.

    An argument left at None comes from the project's settings. An earned change is written to the working tree unless
    `apply` is false, or is committed on the new `branch` instead; no other outcome touches either. Raises a
    TruegreenError where the command would exit 2.
    """
    if not goal.strip():
        raise UsageError('the goal is empty; say what the code must do, as in "charge() must take 10% off"')
    if agent is not None and agent_cmd is not None:
        raise UsageError("give either an agent or an agent command, not both")
    repo = Repo.find(path)
    commit, given = repo.commit(), GivenAgents(examiner, reviewer, challenger, fallback)
    if branch is not None:
        if not apply:
            raise UsageError("--branch already leaves the working tree alone; leave out --no-apply")
        require_new_branch(repo, branch)
    with Workspace(repo) as workspace:
        start = workspace.store.run_start()
        settings, folder = resolve_settings(
            repo.folder,
            workspace.store.files(start),
            check=check,
            agent=named(agent),
            agent_cmd=agent_cmd,
            model=model,
            agent_args=agent_args,
            attempts=attempts,
            timeout=timeout,
            check_timeout=check_timeout,
            max_time=max_time,
            max_cost=max_cost,
            steer=steer,
            template=None if template is None else os.path.abspath(template),
            setup=setup,
            copy_limit=copy_limit,
            protect=protect,
            allow=allow,
            known_failure=known_failure,
            refactor=refactor,
            junit=junit,
            sandbox=sandbox,
            sealed=sealed,
            allow_host=allow_host,
            allow_write=allow_write,
            holdout=path_list(holdout),
            holdout_limit=holdout_limit,
            withhold=withhold,
            seed=seed,
            challenge=challenge_setting(challenge, challenger),
            challenger_model=challenger_model,
            challenge_rounds=challenge_rounds,
            notify=notify,
            **given.as_settings(),
        )
        settings, folder = with_check(repo, settings, folder)
        worker = worker_for(settings, None if isinstance(agent, str) else agent)
        others = second_agents_for(settings, given, worker)
        hides = settings.holdout or settings.withhold or others.examiner
        plan = gather(workspace.store, start, settings.holdout) if hides else None
        record = RunRecord(
            id=new_id(),
            started=time.time(),
            root=str(repo.root),
            folder=folder,
            branch=repo.branch(),
            commit=commit,
            start=plan.visible if plan else start,
            goal=goal,
            agent=worker.name,
            own_agent=not (agent is None or isinstance(agent, str)),
            own_seconds=given.objects(),
            settings=settings,
            plan=plan,
            template=read_template(repo.root / settings.template) if settings.template else None,
            apply=apply,
            to_branch=branch,
        )
        with holding(record.id):
            log = RunLog(record, on_event or ignore)
            return require_committed(log, drive(workspace, log, worker, others))


def resume(
    run_id: str | None = None,
    *,
    agent: OwnAgent | None = None,
    examiner: OwnAgent | None = None,
    reviewer: OwnAgent | None = None,
    challenger: OwnAgent | None = None,
    fallback: OwnAgent | None = None,
    attempts: int | None = None,
    holdout_limit: int | None = None,
    max_time: float | None = None,
    max_cost: float | None = None,
    task_time: float | None = None,
    task_cost: float | None = None,
    known_failure: Texts | None = None,
    refactor: bool | None = None,
    path: PathLike = ".",
    on_event: Listener | None = None,
) -> RunResult | PlanResult:
    """Carry on with a run, by default the repository's last, without redoing finished attempts.

    The budgets, if given, replace the run's totals. A run that had a Python agent needs it passed again.
    With a new `known_failure` or `refactor`, the last attempt is judged again. A task's run carries its plan on.
    """
    budgets = {"attempts": attempts, "max_time": max_time, "max_cost": max_cost, "holdout_limit": holdout_limit}
    terms: dict[str, object] = {"known_failure": known_failure, "refactor": refactor}
    given = GivenAgents(examiner, reviewer, challenger, fallback)
    record = _plan_with_no_run(run_id, path) or find_run(run_id, path)
    if isinstance(record, PlanRecord) or record.task:
        plan_id = record.task.plan if isinstance(record, RunRecord) and record.task else record.id
        changes = budgets | terms
        return carry_on(
            plan_id, agent=agent, given=given, on_event=on_event, task_time=task_time, task_cost=task_cost, **changes
        )
    if task_time is not None or task_cost is not None:
        raise UsageError("--task-time and --task-cost are for a plan; for a run, use --max-time and --max-cost")
    with holding(record.id):
        return _resume(RunLog(index.find_run(record.id), on_event or ignore), agent, given, budgets | terms)


def _plan_with_no_run(run_id: str | None, path: PathLike) -> PlanRecord | None:
    """The plan that is meant, if it was stopped before its first run was recorded."""
    last = runs_and_plans(Repo.find(path).root)[-1:] if run_id is None else [find_plan(run_id)]
    return next((one for one in last if isinstance(one, PlanRecord) and not any(s.run for s in one.steps)), None)


def _resume(log: RunLog, agent: OwnAgent | None, given: GivenAgents, budgets: Mapping[str, object]) -> RunResult:
    record, made = log.record, len(log.attempts)
    settings = overridden(record.settings, "", **budgets)
    if record.accepted:
        result = deliver_accepted(log)
    elif record.outcome and settings == record.settings and (record.applied is not None or record.committed):
        result = result_of(log)
    else:
        worker, others = agents_again(record, settings, agent, given)
        if (settings.known_failure, settings.refactor) != (record.settings.known_failure, record.settings.refactor):
            log.forget_last_judgement()
        with Workspace(Repo.find(record.root)) as workspace:
            result = drive(workspace, log, worker, others, settings)
    ends = [(one.outcome, one.applied, one.committed) for one in (record, log.record)]
    if len(log.attempts) == made and ends[0] == ends[1] and not result.not_applied:
        instead = "".join(f"; {step.purpose}: `{step.command}`" for step in result.next_steps)
        log.emit("notice", f"this run had already ended, so there is nothing to resume{instead}")
    return require_committed(log, result)


def agents_again(
    record: RunRecord, settings: Settings, agent: OwnAgent | None, given: GivenAgents
) -> tuple[Agent, SecondAgents]:
    """The agents that a recorded run goes on with."""
    if record.own_agent and agent is None:
        raise UsageError(f"run {record.id} had a Python agent; pass it again, as in truegreen.resume(agent=...)")
    worker = worker_again(settings, None if record.own_agent else record.agent, agent)
    return worker, _second_agents_again(record, given, worker)


def _second_agents_again(record: RunRecord, given: GivenAgents, worker: Agent) -> SecondAgents:
    """An examiner that has written its tests is not needed again."""
    settings, needed = record.settings, set(record.own_seconds)
    if not record.plan or record.plan.ready:
        settings, given, needed = replace(settings, examiner=None), given._replace(examiner=None), needed - {"examiner"}
    for role in sorted(needed - set(given.objects())):
        raise UsageError(f"run {record.id} had a Python {role}; pass it again, as in truegreen.resume({role}=...)")
    return second_agents_for(settings, given, worker)


def apply(
    run_id: str | None = None, *, attempt: int | None = None, path: PathLike = ".", on_event: Listener | None = None
) -> list[str]:
    """Write an attempt's change, by default the last one's, to the working tree, and return its files.

    This is a person's decision, so any verdict will do; but one that was set aside must be named by its number.
    """
    with holding(run_id := find_run(run_id, path).id):
        return _apply(RunLog(index.find_run(run_id), on_event or ignore), attempt)


def _apply(log: RunLog, attempt: int | None) -> list[str]:
    number = len(log.attempts) if attempt is None else attempt
    if not 1 <= number <= len(log.attempts):
        which = "finished attempt" if attempt is None else f"attempt {attempt}"
        raise UsageError(f"run {log.record.id} has no {which}")
    judgement = log.attempts[number - 1].judgement
    if attempt is None and (not judgement or judgement.set_aside or judgement.falls_short):
        state = "has not been judged" if not judgement else "was set aside" if judgement.set_aside else "is unearned"
        raise UsageError(f"attempt {number} {state}; to apply it all the same, pass --attempt {number}")
    with Workspace(Repo.find(log.record.root)) as workspace:
        return put_in_place(workspace, log, number, working_tree=True)


def undo(run_id: str | None = None, *, path: PathLike = ".") -> list[str]:
    """Put back the files that a run's change overwrote, remove those that it added, and return their paths.

    The default is the run that was applied last. Raises ApplyError, and writes nothing, if one was edited since.
    For a plan, that is all of its tasks, unless one task's run is named.
    """
    chosen = None if run_id is None else find_run(run_id)
    root = Path(chosen.root) if chosen else Repo.find(path).root
    _clear_leftovers(root)
    record = chosen or index.last_delivered(root)
    if record.task and not (record.to_branch and record.applied):
        return undo_plan(record.task.plan, record.id if run_id and not find_plan(run_id) else None, _undo_task)
    return _undo(record)


def _clear_leftovers(root: Path) -> None:
    """A kill before the first file was written leaves nothing to undo but the staging folder."""
    if (root / STAGING).exists():
        with Workspace(Repo.find(root)) as workspace, writing_checkout(workspace.store):
            pass


def _undo_task(record: RunRecord) -> list[str]:
    """A task may have changed nothing, or have been undone just before a kill."""
    if index.has_files_to_undo(record):
        return _undo(record)
    if (index.backup_of(record) / MANIFEST).exists():
        with holding(record.id):
            RunLog(index.find_run(record.id)).update(applied=None, not_applied=UNDONE)
    return []


def _undo(record: RunRecord) -> list[str]:
    if record.committed and record.applied is None:
        raise UsageError(
            f"there is nothing to undo in your working tree: run {record.id} is on a branch, which "
            f"`git branch -D {shlex.quote(record.to_branch or '')}` deletes; `truegreen undo RUN` undoes an earlier run"
        )
    with holding(record.id):
        log, backup = RunLog(index.find_run(record.id)), index.backup_of(record)
        if not (backup / MANIFEST).exists():
            raise UsageError(f"there is nothing to undo: run {record.id} has saved no files")
        if read_manifest(backup).undone:
            log.update(applied=None, not_applied=UNDONE)  # a kill may have come just before this was recorded
            raise UsageError(
                f"there is nothing to undo: run {record.id} is already undone; "
                f"`truegreen apply {record.id}` applies it again, and `truegreen undo RUN` undoes an earlier run"
            )
        unfinished = (
            f"undoing has not finished, so the change may be partly there; `truegreen undo {record.id}` ends it"
        )
        with Workspace(Repo.find(record.root)) as workspace:
            # With `apply` off, `resume` does not write the change again.
            files = undo_change(
                workspace.store, backup, lambda: log.update(applied=None, apply=False, not_applied=unfinished)
            )
        log.update(not_applied=UNDONE)
        return files


def find_run(run_id: str | None, path: PathLike = ".") -> RunRecord:
    """For a plan's id, the run that waits for a person, or else its newest. The default is the repository's last."""
    if run_id is None:
        record = index.latest(Repo.find(path).root)
        plan = find_plan(record.task.plan) if record.task else None
        return index.find_run(plan.waiting.run) if plan and plan.waiting and plan.waiting.run else record
    if plan := find_plan(run_id):
        steps = [plan.waiting] if plan.waiting else plan.steps
        if not (runs := [step.run for step in steps if step.run]):
            raise UsageError(f"plan {plan.id} has no run; `truegreen run --plan FILE` starts one")
        return index.find_run(max(runs))
    return index.find_run(run_id)
