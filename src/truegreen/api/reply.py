"""A person's two answers to a run that has stopped: a reply, and an acceptance."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from truegreen.api.deliver import users_trees
from truegreen.api.drive import deliver_accepted, drive
from truegreen.api.next_steps import why_not_acceptable
from truegreen.api.plan import carry_on
from truegreen.api.plan_result import PlanResult
from truegreen.api.result import RunResult, require_committed
from truegreen.api.run import PathLike, Texts, agents_again, find_run
from truegreen.core.errors import UsageError
from truegreen.core.events import Listener, ignore
from truegreen.core.globs import matcher
from truegreen.core.text import listed
from truegreen.core.verdict import Verdict
from truegreen.judge.agent_choice import GivenAgents, OwnAgent
from truegreen.judge.judgement import Judgement
from truegreen.records import index
from truegreen.records.acceptances import ACCEPTED, as_accepted, change_id, record_acceptance
from truegreen.records.log import RunLog, holding, runs_home
from truegreen.records.model import Outcome, RunRecord, UserReply, counterexamples_of
from truegreen.records.plans import find_plan
from truegreen.records.verifications import Verification, verifications
from truegreen.settings import Settings
from truegreen.settings.resolve import overridden
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace
from truegreen.workspace.under_agent import is_under_agent

SPARE_ATTEMPTS = 3  # a reply leaves the agent at least this many


def reply(
    text: str,
    run_id: str | None = None,
    *,
    allow: Texts | None = None,
    agent: OwnAgent | None = None,
    examiner: OwnAgent | None = None,
    reviewer: OwnAgent | None = None,
    challenger: OwnAgent | None = None,
    fallback: OwnAgent | None = None,
    path: PathLike = ".",
    on_event: Listener | None = None,
) -> RunResult | PlanResult:
    """Answer a blocked agent, or send a change back, and carry on with the run (by default the repository's last).

    `text` joins the goal. `allow` holds from now on, and withdraws any failing counterexample that it covers.
    A run that had a Python agent needs it passed again. A task's run carries its plan on.
    """
    _require_person("reply")
    if not text.strip():
        raise UsageError("the reply is empty; say what the agent should do")
    given, record = GivenAgents(examiner, reviewer, challenger, fallback), find_run(run_id, path)
    globs = overridden(Settings(), _folder_in(record, path), allow=allow).allow

    def answer() -> None:
        with _opened(record, on_event) as log:
            _record_reply(log, text, globs)

    if record.task:
        return carry_on(record.task.plan, answer, agent=agent, given=given, on_event=on_event)
    with _opened(record, on_event) as log:
        worker, others = agents_again(log.record, log.record.settings, agent, given)
        _record_reply(log, text, globs)
        with Workspace(Repo.find(log.record.root)) as workspace:
            return require_committed(log, drive(workspace, log, worker, others))


def accept(
    run_id: str | None = None,
    *,
    agent: OwnAgent | None = None,
    examiner: OwnAgent | None = None,
    reviewer: OwnAgent | None = None,
    challenger: OwnAgent | None = None,
    fallback: OwnAgent | None = None,
    path: PathLike = ".",
    on_event: Listener | None = None,
) -> RunResult | PlanResult | Judgement:
    """Accept a change that awaits review: by default that of the repository's last run or verification.

    A run's change is then applied, or committed on its branch. `verify`, `scan` and the stop hook honour the acceptance
    for exactly that change. For a verification, the result is its judgement as it now stands.
    A task's run carries its plan on, and only then are Python agents needed again.
    """
    _require_person("accept")
    record = _last_judged(path) if run_id is None else _named(run_id)
    if isinstance(record, Verification):
        return _accept_verification(record)

    def answer() -> None:
        with _opened(record, on_event) as log:
            _record_accepted(log)

    if record.task:
        given = GivenAgents(examiner, reviewer, challenger, fallback)
        return carry_on(record.task.plan, answer, agent=agent, given=given, on_event=on_event)
    with _opened(record, on_event) as log:
        _record_accepted(log)
        log.update(apply=True)
        return require_committed(log, deliver_accepted(log))


@contextlib.contextmanager
def _opened(record: RunRecord, on_event: Listener | None) -> Iterator[RunLog]:
    with holding(record.id):
        yield RunLog(index.find_run(record.id), on_event or ignore)


def _require_person(command: str) -> None:
    if is_under_agent():
        raise UsageError(f"only the user may run `truegreen {command}`, and an agent or a check started this process")


def _require_open(record: RunRecord) -> None:
    run = record.id.rpartition("-")[2]
    if record.outcome is None:
        raise UsageError(
            f"run {record.id} was interrupted, and waits for no reply; `truegreen resume {run}` carries on"
        )
    if record.outcome.verdict is Verdict.EARNED or record.accepted:
        state = "accepted" if record.accepted else "earned"
        raise UsageError(f"run {record.id} is {state}, and waits for no reply; for more work, start a new run")
    if record.applied is not None:
        raise UsageError(f"the change of run {record.id} is applied; take it back with `truegreen undo {run}` first")


def _folder_in(record: RunRecord, path: PathLike) -> str:
    """The folder that the caller's globs start from."""
    here = Path(path).resolve()
    return "/".join(here.relative_to(record.root).parts) if here.is_relative_to(record.root) else record.folder


def _record_reply(log: RunLog, text: str, allow: tuple[str, ...]) -> None:
    record, settings, made = log.record, log.record.settings, len(log.attempts)
    _require_open(record)
    assert record.outcome
    is_blocked, is_allowed = record.outcome.stop == "blocked", matcher(allow)
    standing = counterexamples_of(log.attempts, record.replies)
    withdrawn = tuple(one for one in standing if not one.fixed and is_allowed(one.path))
    is_rejection = not (is_blocked or allow or why_not_acceptable(log) or log.attempts[-1].unfinished)
    said = UserReply(
        text=text,
        after=made,
        question=log.attempts[-1].blocked if is_blocked else None,
        rejected=log.attempts[-1].tree if is_rejection else None,
        withdrawn=withdrawn,
    )
    attempts = max(settings.attempts, made + SPARE_ATTEMPTS)
    settings = replace(settings, allow=(*settings.allow, *allow), attempts=attempts)
    log.update(replies=(*record.replies, said), settings=settings, outcome=None)
    if withdrawn:
        log.emit("notice", f"withdrawn from the check: {listed([one.path for one in withdrawn])}")


def _record_accepted(log: RunLog) -> None:
    record = log.record
    if record.accepted:  # delivering it may have been cut short
        return
    if why := why_not_acceptable(log):
        raise UsageError(
            f"run {record.id} has nothing that awaits review: {why}; "
            f"`truegreen show {record.id.rpartition('-')[2]}` says what you can do"
        )
    with Workspace(Repo.find(record.root)) as workspace:
        change = change_id(workspace.store, *users_trees(workspace.store, log, len(log.attempts)))
    record_acceptance(Path(record.root), change, record.id)
    log.update(accepted=True, outcome=Outcome(Verdict.EARNED, "accepted", ACCEPTED))


def _accept_verification(record: Verification) -> Judgement:
    judgement = record.judgement
    if judgement.verdict is not Verdict.REVIEW:
        raise UsageError(f"verification {record.id} has nothing that awaits review: it is {judgement.verdict}")
    if not record.change:
        raise UsageError(f"verification {record.id} is from an older truegreen; run `truegreen verify` again")
    record_acceptance(Path(record.root), record.change, record.id)
    return as_accepted(judgement)


def _named(part: str) -> RunRecord | Verification:
    return find_run(part) if find_plan(part) else index.find_record(part)


def _last_judged(path: PathLike) -> RunRecord | Verification:
    """The run or verification that ended last. An older one that awaits review is never taken in its place."""
    root = Repo.find(path).root
    verified = [one for one in verifications(root) if one.judgement.files]
    if verified and not (index.records(root) or index.damaged(root)):
        return verified[-1]
    run = find_run(None, path)
    ended = (runs_home() / run.id / "run.json").stat().st_mtime
    return verified[-1] if verified and verified[-1].started + verified[-1].seconds > ended else run
