"""Takes a run, new or resumed, from its record to its result."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from truegreen.agents import Agent
from truegreen.agents.sandbox_access import AgentAccess
from truegreen.agents.usage_limits import Limits
from truegreen.api.attempt_check import checking
from truegreen.api.commit import announce
from truegreen.api.deliver import conclude, deliver
from truegreen.api.notify import notify_of_run
from truegreen.api.result import RunResult, result_of
from truegreen.core.change import Change
from truegreen.core.deadline import OutOfTime
from truegreen.core.errors import TruegreenError
from truegreen.core.serialization import unpack
from truegreen.core.text import count
from truegreen.evidence import evidence
from truegreen.hooks import in_run
from truegreen.judge import known_failures
from truegreen.judge.agent_choice import failover_for
from truegreen.judge.baseline import require_start, stored
from truegreen.judge.check_runner import time_left
from truegreen.judge.confinement import describe
from truegreen.judge.context import JudgeContext
from truegreen.judge.old_failures import OldFailures
from truegreen.judge.options import JudgeOptions
from truegreen.judge.oracle import Oracle, Role
from truegreen.judge.pipeline import Judge, build_judge
from truegreen.judge.plan_task import TaskTerms
from truegreen.judge.refactor import require_green_base
from truegreen.judge.relevant_files import relevant_files
from truegreen.judge.second_agents import Account, SecondAgents
from truegreen.loop import plan_context
from truegreen.loop.generate import Generator
from truegreen.loop.loop import loop
from truegreen.loop.steer import TEMPLATE, Brief
from truegreen.loop.stop import out_of_time
from truegreen.records.log import RunLog
from truegreen.records.model import TaskOfPlan, last_kept
from truegreen.records.plans import folder_of, read_plan_record
from truegreen.runners.check import cannot_start
from truegreen.runners.results import CheckRun
from truegreen.settings import Settings, commands_of
from truegreen.workspace.disk import write_whole
from truegreen.workspace.disk_space import DiskFullError, reporting_full_disk
from truegreen.workspace.git import Repo, as_names
from truegreen.workspace.projects import Workspace
from truegreen.workspace.services import instructions

BASE_RUN = "base.json"


def drive(
    workspace: Workspace, log: RunLog, agent: Agent, others: SecondAgents, settings: Settings | None = None
) -> RunResult:
    """The caller holds the run's lock."""
    log.update(settings=settings or log.record.settings, outcome=None, error=None, changed_meanwhile=None)
    try:
        with reporting_full_disk(log.folder):
            _work(workspace, log, agent, others)
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt | DiskFullError):
            error.add_note(f"`truegreen resume {log.record.id}` carries on")
        with contextlib.suppress(OSError):  # a full disk must not hide the first error
            log.update(spent=log.spent, error=str(error) if isinstance(error, TruegreenError) else None)
        if isinstance(error, Exception):
            notify_of_run(log, error)
        raise
    notify_of_run(log)
    return result_of(log)


def deliver_accepted(log: RunLog) -> RunResult:
    """Apply or commit a change that the person has accepted. No agent is called. The caller holds the run's lock."""
    record = log.record
    assert record.outcome
    options = replace(_options(log, None, SecondAgents()), deadline=None)
    with reporting_full_disk(log.folder), Workspace(Repo.find(record.root)) as workspace:
        context = build_judge(workspace, options).context
        if options.base_run:
            context.checker.old_failures |= _excused(log, options.base_run)
        deliver(context.checker, log, record.outcome)
    notify_of_run(log)
    return result_of(log)


def _work(workspace: Workspace, log: RunLog, agent: Agent, others: SecondAgents) -> None:
    record, settings = log.record, log.record.settings
    check = f"the check is {' and '.join(f'`{command}`' for command in settings.check)}"
    lacks_check = record.task and not record.task.has_check
    log.emit("notice", f"run {record.id}; {'no check was given, and none is found yet' if lacks_check else check}")
    announce(workspace.store, log)
    judge = build_judge(workspace, _options(log, agent, others))
    copies = judge.context.copies
    log.emit("notice", describe(copies, agent))
    for other in filter(None, others):
        copies.sandbox.admit(AgentAccess(other), settings)
    for omission in copies.omissions():
        log.emit("notice", f"not checked: {omission}")
    try:
        if record.plan and settings.withhold and not record.plan.drawn:
            _withhold(judge.context, log)
            judge = build_judge(
                workspace, _options(log, agent, others)
            )  # its base, and so its copies, lack those tests
        _loop_and_deliver(judge, log, agent)
    except OutOfTime:
        conclude(copies, log, out_of_time(log.attempts, settings))


def _options(log: RunLog, agent: Agent | None, others: SecondAgents) -> JudgeOptions:
    record, settings = log.record, log.record.settings
    limits = Limits((folder_of(record.task.plan) if record.task else log.folder) / "limits.json")
    account = Account(
        say=lambda doing: log.emit("check", doing),
        charge=log.charge,
        left=lambda: (settings.max_time - log.spent.seconds, settings.max_cost - (log.spent.cost or 0)),
        folder=lambda: log.folder_of(len(log.attempts)) if log.attempts else log.folder,
        say_waiting=lambda why: log.emit("wait", why),
        failover=lambda one: failover_for(one, agent or one, others.fallback, limits),
    )
    return JudgeOptions(
        mode="loop",
        settings=settings,
        goal=record.whole_goal,
        base=record.start,
        commit=record.commit,
        folder=record.folder,
        base_run=saved_run(log.folder / BASE_RUN),
        task=_terms_of(record.task) if record.task else None,
        held_out=record.plan,
        agents=others,
        account=account,
        deadline=time.monotonic() + settings.max_time - log.spent.seconds,
    )


def _terms_of(task: TaskOfPlan) -> TaskTerms:
    return TaskTerms(
        title=task.title,
        later=task.later_texts,
        for_challenger=plan_context.for_challenger(task),
        since=task.since,
        has_check=task.has_check,
    )


def _withhold(judge: JudgeContext, log: RunLog) -> None:
    from truegreen.judge.heldout.withhold import withhold

    plan = replace(withhold(judge.hidden.checker, judge.hidden.plan), drawn=True)
    log.update(plan=plan, start=plan.visible)


def _loop_and_deliver(judge: Judge, log: RunLog, agent: Agent) -> None:
    context, record, settings = judge.context, log.record, log.record.settings
    before, known = _base_without_known_failures(context, log)
    failure = "" if before.green else evidence(before, limit=settings.evidence_limit)
    names = [one.name for one in (agent, context.options.agents.fallback) if one]
    wanted = settings.rule or "aider" in names  # finding the files searches the whole project
    start = context.store.files(record.start)
    files = relevant_files(start, record.folder, record.whole_goal, failure, before) if wanted else []
    brief = Brief(
        goal=record.goal,
        evidence=failure,
        template=record.template or TEMPLATE,
        naive=settings.steer == "naive",
        rules=settings.rule,
        allowed=settings.allow,
        files=files,
        refactor=settings.refactor,
        services=instructions(settings.service),
        context=plan_context.for_agent(record.task) if record.task else "",
        has_known_failures=bool(known.tests),
        checks=commands_of(settings),
        replies=record.replies,
    )
    if not context.hidden.plan.ready:
        _prepare_hidden_tests(context, log)
    generate = Generator(context.options.account.failover(agent), context.copies, log, files, in_run)
    outcome = loop(brief, generate, checking(judge, log), log)
    context.checker.old_failures |= _excused(log, context.baseline.result())  # even if this process has judged nothing
    deliver(context.checker, log, outcome)


def _excused(log: RunLog, before: CheckRun) -> OldFailures:
    """The base's failures that a last check before delivery ignores: known ones, and those of a plan's other tasks."""
    record, kept = log.record, last_kept(log.attempts)
    known = known_failures.known_on_base(record.settings.known_failure, before)
    if not (record.task and record.task.number and kept):
        return known
    return known | OldFailures.between(before, before, lambda case: case.id in kept.mended, lambda step: False)


def _base_without_known_failures(judge: JudgeContext, log: RunLog) -> tuple[CheckRun, OldFailures]:
    whole, settings = judge.options.base_run or _run_base(judge, log), judge.settings
    for notice in known_failures.unmatched(settings.known_failure, whole):
        log.emit("notice", notice)
    if settings.refactor:
        require_green_base(judge.checker, judge.base, whole)
    known = known_failures.known_on_base(settings.known_failure, whole)
    return known.removed_from(whole), known


def saved_run(path: Path) -> CheckRun | None:
    with contextlib.suppress(FileNotFoundError, ValueError, msgspec.MsgspecError):  # a torn one is made again
        return unpack(path.read_bytes(), CheckRun)
    return None


def _run_base(judge: JudgeContext, log: RunLog) -> CheckRun:
    judge.checker.log_dir = log.folder
    run = judge.baseline.result()
    if log.record.task and (problem := cannot_start(run)) and _may_get_tests(judge, log.record.task):
        log.emit("notice", f"{problem}; the project has no tests yet, so the plan goes on")
    else:
        require_start(judge.copies, run)
    write_whole(log.folder / BASE_RUN, stored(run))
    if not log.record.task or not run.green:  # a task may go on with no test
        log.emit("notice", _state_at_start(run, judge.settings))
    return run


def _may_get_tests(judge: JudgeContext, task: TaskOfPlan) -> bool:
    """Whether a check that cannot start may only be waiting for a task. With tests in the project, it is mistyped."""
    start = read_plan_record(task.plan).start
    files = judge.store.files(start)
    oracle = Oracle(Change(files, files, []), checks=judge.settings.check, folder=judge.options.folder)
    paths = as_names(judge.store.git("ls-tree", "-r", "-z", "--name-only", start))
    return not any(oracle.role(path) is Role.TEST for path in paths)


def _state_at_start(whole: CheckRun, settings: Settings) -> str:
    known = known_failures.known_on_base(settings.known_failure, whole)
    run, aside = known.removed_from(whole), f", {count(len(known.tests), 'known failure')} aside" * bool(known.tests)
    if not run.green:
        return "the check is red" + (f": {count(len(run.failures), 'test')} failed" if run.failures else "") + aside
    if settings.refactor:
        return f"the check is green at the start{aside}: a refactor must keep it so, and change no expectation"
    return f"the check is green at the start{aside}: only a test that fails without the change can earn it"


def _prepare_hidden_tests(judge: JudgeContext, log: RunLog) -> None:
    judge.hidden.require_held_out_to_run()
    if examiner := judge.options.agents.examiner:
        judge.hidden.ask_examiner(examiner, judge.goal, judge.caller)
        time_left(judge.copies)  # one that the deadline cut short is asked again by `resume`
    plan = replace(judge.hidden.plan, ready=True)
    log.update(plan=plan)
    for limit in plan.not_checked:
        log.emit("notice", f"not checked: {limit}")
