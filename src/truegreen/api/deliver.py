"""The end of a run: decides whether its change may go into the working tree or on a branch, and puts it there."""

from __future__ import annotations

import contextlib

from truegreen.api.commit import UNFINISHED, commit_on_branch, on_branch
from truegreen.api.plan_file import with_tick
from truegreen.core.deadline import OutOfTime
from truegreen.core.errors import ApplyError, GitError
from truegreen.core.size_limits import LIMITS, placeholders
from truegreen.core.text import clip, listed
from truegreen.core.verdict import Verdict
from truegreen.judge import flaky
from truegreen.judge.challenge.records import as_delivered
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.heldout.isolation import IsolatedCheckRunner, with_hidden_tests
from truegreen.judge.judgement import Judgement
from truegreen.records.index import backup_of
from truegreen.records.log import RunLog
from truegreen.records.model import Outcome, RunRecord, counterexamples_of
from truegreen.records.plans import read_plan_record
from truegreen.workspace import apply_checks
from truegreen.workspace.apply import apply_change
from truegreen.workspace.context import RunContext
from truegreen.workspace.projects import Workspace
from truegreen.workspace.store import Store

MOST_RECHECKS = 3


def deliver(checker: CheckRunner, log: RunLog, outcome: Outcome) -> None:
    """Record the outcome, and apply an earned change unless something speaks against it."""
    record, workspace, last = log.record, checker.context.workspace, len(log.attempts)
    if outcome.verdict is not Verdict.EARNED or not record.apply or record.applied is not None or record.committed:
        conclude(checker.context, log, outcome)
        return
    obstacle = _obstacle(checker, log)
    log.update(
        spent=log.spent,
        outcome=outcome,
        not_applied=obstacle or (UNFINISHED if record.to_branch else _cut_short(log, last)),
    )
    if not obstacle:
        with contextlib.suppress(ApplyError):  # the record has the reason
            put_in_place(workspace, log, last)


def conclude(context: RunContext, log: RunLog, outcome: Outcome) -> None:
    """Record an outcome that writes nothing, and how the checkout now differs from the start."""
    record, store, changed = log.record, context.store, None
    if record.applied is None:
        with contextlib.suppress(GitError, OSError):  # then the summary says nothing about the checkout
            start = record.plan.whole if record.plan else record.start
            files = store.change(start, store.run_start()).files if store.differs_from_working_tree(start) else ()
            changed = (*(file.path for file in files), *context.ignored_changes())
    log.update(spent=log.spent, outcome=outcome, changed_meanwhile=changed)


def _obstacle(checker: CheckRunner, log: RunLog) -> str | None:
    record, store = log.record, checker.store
    try:
        start, tree = users_trees(store, log, len(log.attempts))
    except ApplyError as error:
        return str(error)
    if record.to_branch:  # what the user has done in the checkout meanwhile does not matter
        return apply_checks.links_outside(store, start, tree) or _fails_in_checkout(checker, log, (start, tree))
    return (
        apply_checks.moved(store.repo, record.branch, record.commit)
        or apply_checks.loses_work(store, _with_earlier_tasks(store, record), start, tree)
        or apply_checks.links_outside(store, start, tree)
        or _fails_in_checkout(checker, log, (start, tree))
    )


def _with_earlier_tasks(store: Store, record: RunRecord) -> str:
    """HEAD, with what a plan's earlier tasks wrote to files that the user had not edited. That is not their work."""
    head = store.repo.resolve("HEAD") or record.commit
    if not record.task:
        return head
    plan = read_plan_record(record.task.plan)
    committed, start, now = map(store.files, (store.tree_of(plan.commit), plan.start, plan.tree))
    written = {path: now.entry(path) for path in plan.files if start.blob(path) == committed.blob(path)}
    return store.commit(store.with_entries(store.tree_of(head), written), head)


def _fails_in_checkout(checker: CheckRunner, log: RunLog, ends: tuple[str, str]) -> str | None:
    """Run the check on the files that the user will have, if they are not the ones that were judged."""
    store, plan, passed = checker.store, log.record.plan, {ends[1]}
    while True:
        future = on_branch(store, log, *ends) if log.record.to_branch else apply_checks.after_applying(store, *ends)
        if future is None:  # applying will refuse, and say why
            return None
        if future.obstacle or future.tree in passed:
            return future.obstacle
        if len(passed) > MOST_RECHECKS:
            return "your working tree kept changing, so the change was not checked together with it"
        if plan and plan.hides and not isinstance(checker, IsolatedCheckRunner):
            old_failures = checker.old_failures
            checker = IsolatedCheckRunner(checker.context, lambda doing: log.emit("check", doing))
            checker.old_failures = old_failures
        try:
            run = checker.run(future.tree, f"{future.why}; running the check on the files you will have", log="recheck")
            run = run if run.green else flaky.without_flaky_failures(checker, future.tree, run)
        except OutOfTime:
            return f"{future.why}, and the time ran out before the change was checked there"
        if not run.green:
            command = next(step.command for step in run.steps if not step.green)
            failing = listed([case.title for case in run.failures], most=3) or f"`{clip(command, 60)}`"
            log.update(rechecked=None)
            return f"{future.why}, and with the change the check fails there ({failing})"
        log.update(rechecked=f"{future.why}; the check passes there too")
        passed.add(future.tree)


def users_trees(store: Store, log: RunLog, attempt: int, judgement: Judgement | None = None) -> tuple[str, str]:
    """The user's files at the start, and with an attempt's change. They hold the hidden tests too."""
    plan, made = log.record.plan, log.attempts[attempt - 1]
    judgement = judgement or made.judgement
    tests = judgement.counterexamples if judgement else counterexamples_of(log.attempts[:attempt])
    tree = as_delivered(store, made.tree, tests)
    return (plan.whole, with_hidden_tests(store, plan, tree)) if plan else (log.record.start, tree)


def _cut_short(log: RunLog, attempt: int) -> str:
    """What the record says while a change is applied, and so after a kill."""
    finish = f"truegreen apply {log.record.id} --attempt {attempt}"
    return f"applying has not finished, so the change may be partly written; `{finish}` finishes it"


def put_in_place(workspace: Workspace, log: RunLog, attempt: int, *, working_tree: bool = False) -> list[str]:
    """Commit an attempt's change on the run's branch. With no branch, or with `working_tree`, apply it instead."""
    store = workspace.store
    start, tree = users_trees(store, log, attempt)
    if oversized := placeholders(store.change(start, tree)):
        log.emit("notice", f"not applied, as past the limits ({LIMITS}): {listed(oversized)}")
        tree = store.with_entries(tree, {path: store.files(start).entry(path) for path in oversized})
    if log.record.to_branch and not working_tree:
        tree = with_tick(store, tree, log.record.task) if log.record.task else tree
        commit_on_branch(store, log, attempt, start, tree)
        return [file.path for file in store.change(start, tree).files]
    log.update(not_applied=_cut_short(log, attempt), changed_meanwhile=None)
    try:
        files = apply_change(store, start, tree, backup_of(log.record))
    except ApplyError as error:
        log.update(not_applied=str(error))
        raise
    log.update(applied=attempt, not_applied=None)
    return files
