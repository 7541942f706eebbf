"""Takes a run, new or resumed, from its record to its result."""

from __future__ import annotations

import os
from collections.abc import Callable

from truegreen.agents import Agent
from truegreen.api.leads import leads
from truegreen.api.result import RunResult, result_of
from truegreen.errors import ApplyError, TruegreenError, UsageError
from truegreen.evidence import evidence
from truegreen.generate import Generator
from truegreen.judge import baseline
from truegreen.judge.bench import Bench
from truegreen.judge.confinement import describe, with_confinement
from truegreen.judge.judge import Judge
from truegreen.judge.judgement import Judgement
from truegreen.loop import loop
from truegreen.records.log import RunLog
from truegreen.runners.results import CheckRun
from truegreen.settings import Settings
from truegreen.steer import TEMPLATE, Brief
from truegreen.text import count
from truegreen.verdict import Verdict
from truegreen.wire import unpack
from truegreen.workspace.apply import apply_change
from truegreen.workspace.disk import locked, write_whole
from truegreen.workspace.projects import Workspace
from truegreen.workspace.stage import Stage


def drive(workspace: Workspace, log: RunLog, agent: Agent, settings: Settings | None = None) -> RunResult:
    with locked(log.folder / "lock") as held:
        if not held:
            raise UsageError(f"run {log.record.id} is still going")
        log.update(settings=settings or log.record.settings, outcome=None, error=None)
        try:
            _work(workspace, log, agent)
        except BaseException as error:
            known = isinstance(error, TruegreenError)
            log.update(spent=log.spent, error=str(error) if known else None)
            raise
    return result_of(log)


def _work(workspace: Workspace, log: RunLog, agent: Agent) -> None:
    record, store, settings = log.record, workspace.store, log.record.settings
    log.say("notice", f"run {record.id}; the check is {' and '.join(f'`{command}`' for command in settings.check)}")
    stage = Stage.over(workspace, record.start, commit=record.commit, folder=record.folder, settings=settings)
    log.say("notice", describe(stage, agent))
    bench = Bench(stage, lambda doing: log.say("check", doing))
    before = _baseline(bench, log)
    failure = "" if before.green else evidence(before, limit=settings.evidence_limit, env=os.environ)
    wanted = settings.rule or agent.name == "aider"  # finding the leads searches the whole project
    files = leads(store.files(record.start), record.folder, record.goal, failure, before) if wanted else []
    brief = Brief(
        goal=record.goal,
        evidence=failure,
        template=record.template or TEMPLATE,
        naive=settings.steer == "naive",
        rules=settings.rule,
        allowed=settings.allow,
        files=files,
    )
    judge = Judge(bench, record.start, before, record.goal, needs_proof=True)
    outcome = loop(brief, Generator(agent, stage, log, files), _once_for_each_tree(judge, bench, log), log)
    log.update(spent=log.spent, outcome=outcome)
    if outcome.verdict is Verdict.EARNED and record.apply and record.applied is None:
        try:
            if (branch := workspace.repo.branch()) != record.branch:
                raise ApplyError(f"the run began on {record.branch or 'no branch'} and you are on {branch or 'none'}")
            put_in_place(workspace, log, len(log.attempts))
        except ApplyError as error:
            log.update(not_applied=str(error))


def _baseline(bench: Bench, log: RunLog) -> CheckRun:
    path = log.folder / "base.json"
    if path.exists():
        return unpack(path.read_bytes(), CheckRun)
    bench.log_dir = log.folder
    run = baseline.run_base(bench, log.record.start)
    baseline.require_start(bench, run)
    write_whole(path, baseline.stored(run))
    if run.green:
        log.say("notice", "the check is green at the start: only a test that fails without the change can earn it")
    else:
        log.say("notice", "the check is red" + (f": {count(len(run.failures), 'test')} failed" if run.failures else ""))
    return run


def _once_for_each_tree(judge: Judge, bench: Bench, log: RunLog) -> Callable[[str], Judgement]:
    def check(tree: str) -> Judgement:
        bench.log_dir = log.folder_of(len(log.attempts))
        known = next((a.judgement for a in log.attempts if a.tree == tree and a.judgement), None)
        return with_confinement(known or judge(tree), bench.stage)

    return check


def put_in_place(workspace: Workspace, log: RunLog, attempt: int) -> list[str]:
    files = apply_change(workspace.store, log.record.start, log.attempts[attempt - 1].tree)
    log.update(applied=attempt, not_applied=None)
    return files
