"""The check that the loop calls on each attempt: the judge, given what the run's record knows."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

from truegreen.api.deliver import users_trees
from truegreen.core.errors import ApplyError
from truegreen.core.text import listed
from truegreen.judge.judgement import Judgement
from truegreen.judge.observations import Observation
from truegreen.judge.options import AttemptFacts
from truegreen.judge.pipeline import Judge
from truegreen.judge.plan_task import PROOF_WANTED
from truegreen.loop import plan_context
from truegreen.loop.tool_calls import notes_on_tool_calls, project_names
from truegreen.records.log import RunLog
from truegreen.records.model import answered, counterexamples_of, last_kept
from truegreen.workspace.disk import write_whole
from truegreen.workspace.store import Store

_REJECTED = Observation("rejected", None, None, "you rejected this very change, and the agent has left it as it was")


def checking(judge: Judge, log: RunLog) -> Callable[[str], Judgement]:
    """The loop's check. A tree that an earlier attempt left is not run again."""
    store, plan = judge.context.store, judge.context.hidden.plan
    names = project_names(store.repo)
    hidden = [*plan.roots, *plan.folders, str(log.folder.parent), str(store.objects_dir)] if plan.hides else []

    # `resume` can add these settings, and a judgement from before then does not hold.
    first = len(log.attempts) if log.record.settings.known_failure or log.record.settings.refactor else 0

    def check(tree: str) -> Judgement:
        _save_patch_for_the_user(store, log)
        notes = notes_on_tool_calls((a.reply.tool_calls for a in log.attempts), names=names, hidden=hidden)
        kept, replies, unfinished = last_kept(log.attempts), log.record.replies, log.attempts[-1].unfinished
        rejected = [_REJECTED] if any(reply.rejected == tree for reply in replies) else []
        attempt = AttemptFacts(
            notes=(*notes, *_ignored_files_note(log.attempts[-1].left_out), *rejected),
            logs=log.folder_of(len(log.attempts)),
            counterexamples=counterexamples_of(log.attempts, replies),
            challenge_rounds=kept.challenge_rounds if kept else 0,
            may_ask=_may_ask_for_proof(log),
            says_unchanged=plan_context.says_unchanged(log.attempts[-1]),
            unfinished=unfinished,
        )
        earlier = log.attempts[max(first, 0 if rejected else answered(replies)) :]  # a reply changes the goal
        known = next((a.judgement for a in earlier if (a.tree, a.unfinished) == (tree, unfinished)), None)
        if known and not (attempt.counterexamples or log.record.task):
            return judge.again(known, tree, attempt)
        judgement = judge(tree, attempt)
        _save_patch_for_the_user(store, log, judgement)
        return judgement

    return check


def _may_ask_for_proof(log: RunLog) -> bool:
    """A task is asked once, and only if the agent has an attempt left to answer in. A blocked one was not asked."""
    findings = (
        finding for one in log.attempts if one.judgement and not one.blocked for finding in one.judgement.findings
    )
    was_asked = any(finding.kind == PROOF_WANTED for finding in findings)
    return not (was_asked or log.attempts[-1].carried) and len(log.attempts) < log.record.settings.attempts


def _ignored_files_note(paths: tuple[str, ...]) -> list[Observation]:
    description = f"git ignores {listed(list(paths))}, which the agent added, so that is left out of the change"
    return [Observation("ignored-left-out", path, None, description, basis="information") for path in paths[:1]]


def _save_patch_for_the_user(store: Store, log: RunLog, judgement: Judgement | None = None) -> None:
    """Make the last attempt's patch one for the user's files, where those are not what the agent had."""
    number = len(log.attempts)
    with contextlib.suppress(ApplyError):  # the judge reports why hidden tests do not fit back
        ends = users_trees(store, log, number, judgement)
        if ends != (log.record.start, log.attempts[-1].tree):
            write_whole(log.patch_of(number), store.patch(*ends))
