"""Puts a run's change on its branch, after a first commit for any work that the user had not committed."""

from __future__ import annotations

from truegreen.api.commit_message import message_of, message_of_uncommitted
from truegreen.core.errors import ApplyError, GitError
from truegreen.core.text import listed
from truegreen.masking.files import has_secret_name, secret_files
from truegreen.records.log import RunLog
from truegreen.records.plans import read_plan_record
from truegreen.workspace.apply_checks import AppliedFiles
from truegreen.workspace.branch import commit_change, make_commit, tip_of, tree_with
from truegreen.workspace.store import Store
from truegreen.workspace.uncommitted import Uncommitted, uncommitted_work

UNFINISHED = "committing has not finished"


def announce(store: Store, log: RunLog) -> None:
    """Say before any work what a new branch will start with, so that the user can still change that."""
    record = log.record
    if record.to_branch and not tip_of(store.repo, record.to_branch):
        for note in _notes(_uncommitted(store, log, record.plan.whole if record.plan else record.start)):
            log.emit("notice", note)


def on_branch(store: Store, log: RunLog, start: str, tree: str) -> AppliedFiles:
    """`tree` without the uncommitted work that is left off the branch. A file such as `.env` stays, as if ignored."""
    record = log.record
    tip = tip_of(store.repo, record.to_branch or "") if record.task else ""
    base = store.tree_of(tip or record.commit)
    committed, found, made = map(store.files, (base, start, tree))
    if tip:
        paths = [file.path for file in store.change(base, start).files]
    else:
        paths = [path for some in _uncommitted(store, log, start).left_out.values() for path in some]
    lacking = [p for p in paths if committed.blob(p) != found.blob(p) == made.blob(p) and not has_secret_name(p)]
    without = store.with_entries(tree, {path: committed.entry(path) for path in lacking})
    return AppliedFiles(without, f"the branch is without your uncommitted {listed(lacking, most=3)}")


def commit_on_branch(store: Store, log: RunLog, attempt: int, start: str, tree: str) -> None:
    """Commit the change from `start` to `tree`. Raises ApplyError, and records why, if that cannot be done."""
    branch = log.record.to_branch
    assert branch
    log.update(not_applied=UNFINISHED, changed_meanwhile=None)
    try:
        parent, new = _parent(store, log, branch, start)
        commit = commit_change(store, branch, parent, start, tree, message_of(log, attempt), new=new)
    except (ApplyError, GitError) as error:
        log.update(not_applied=str(error))
        raise ApplyError(str(error)) from None
    notes = log.mask(_secret_note(secret_files(store.change(start, tree), log.mask)))
    log.update(
        committed=commit, not_applied=None, branch_notes=tuple(dict.fromkeys((*log.record.branch_notes, *notes)))
    )


def _parent(store: Store, log: RunLog, branch: str, start: str) -> tuple[str, bool]:
    """The commit on which the change goes, and whether the branch is still to be made."""
    record = log.record
    if record.task and (earlier := read_plan_record(record.task.plan).tip):
        return earlier, False
    tip = tip_of(store.repo, branch)
    if not (tip and record.parent):  # else a kill may have come just after the branch was made
        work, parent = _uncommitted(store, log, start), record.commit
        if work.entries:
            message = message_of_uncommitted(log, list(work.entries))
            parent = make_commit(store, parent, tree_with(store, parent, work.entries), message)
        log.update(parent=parent, branch_notes=log.mask(tuple(_notes(work))))
    assert log.record.parent
    return log.record.parent, not (tip and record.task)


def _uncommitted(store: Store, log: RunLog, start: str) -> Uncommitted:
    plan = log.record.task.path if log.record.task else None
    return uncommitted_work(store, log.record.commit, start, lambda change: secret_files(change, log.mask), plan)


def _notes(work: Uncommitted) -> list[str]:
    files = listed(list(work.entries))
    own = f"your uncommitted work, which was not judged, has a first commit of its own on the branch: {files}"
    left_out = [f"left off the branch: {listed(paths)} ({reason})" for reason, paths in work.left_out.items()]
    return [*([own] if work.entries else []), *left_out, *_secret_note(work.secret)]


def _secret_note(paths: list[str]) -> list[str]:
    return [f"look before you push: {listed(paths)} may hold a secret"] if paths else []
