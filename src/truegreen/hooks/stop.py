"""Takes a snapshot at the user's prompt, and judges the work against it when the agent stops.

The working tree is the user's, so nothing here ever writes to it.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.core.change import MemoryFiles
from truegreen.core.errors import TruegreenError, UsageError
from truegreen.core.text import count, listed, printable
from truegreen.core.verdict import Verdict
from truegreen.hooks import grants, requests
from truegreen.hooks.earlier_work import followed_up, with_users_edits
from truegreen.hooks.git_activity import GitMark, mark_of
from truegreen.hooks.own_work import rebased
from truegreen.hooks.prompts import own_words
from truegreen.hooks.requests import Request
from truegreen.hooks.session import folder_for
from truegreen.judge.rules import require_checkable, rules_in_play
from truegreen.loop.stop_words import blocked_reason
from truegreen.runners.detect import with_check
from truegreen.settings import Settings
from truegreen.settings.resolve import resolve_settings
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace
from truegreen.workspace.store import Store

MOST_ROUNDS = 6  # Claude Code overrides a hook that blocks more than 8 stops in a row, without saying so


class StopResult(NamedTuple):
    feedback: str = ""  # if not empty, the agent is sent back with it
    notice: str = ""  # for the user


def begin(session: str, cwd: Path, prompt: str) -> str:
    """Record a prompt from the user. Returns what to tell the agent: the rules that apply, or ""."""
    earlier = requests.load(session)
    if not requests.is_from_user(prompt, earlier):
        if earlier and earlier.over:  # the program starts another turn on the same request
            with suppress(TruegreenError), Workspace(Repo.find(earlier.place)) as workspace:
                now = workspace.store.working_tree()
                requests.save(session, with_users_edits(workspace.store, session, earlier, now))
        return ""
    request = Request(goal=own_words(prompt), place=str(cwd.resolve()), mark=GitMark(time.time()))
    if earlier:
        request = replace(request, scheduled=earlier.scheduled, conversation=earlier.conversation)
    try:
        continued = _continued(session, earlier, request.goal) if earlier and earlier.tree else None
        with Workspace(Repo.find(continued.place if continued else cwd)) as workspace:
            request = continued or _snapshot(workspace.store, request)
            requests.save(session, request)
            return _rules_to_tell(workspace.store, request)
    except TruegreenError as error:
        # With a snapshot, the stop gets the same error and reports it. Without one, the user is told once.
        told = earlier is not None and not earlier.tree and not earlier.problem
        requests.save(session, request if request.tree or told else replace(request, problem=str(error)))
        return ""


def end(session: str, cwd: Path, message: str, *, allow: Sequence[str] = ()) -> StopResult:
    """Judge the work since `begin`. `message` is the agent's last; `allow` has globs from the repository's root."""
    request = requests.load(session)
    if request is None:
        request = Request(
            goal="", place=str(cwd), problem="no prompt was seen, so there is no snapshot to compare with"
        )
    if not request.tree:
        requests.save(session, replace(request, problem=""))
        return _not_judged(request.problem) if request.problem else StopResult()
    try:
        with Workspace(Repo.find(request.place)) as workspace:
            head = workspace.store.working_tree()
            if head == request.judged and (request.over or not request.feedback):
                request, result = replace(request, over=True), StopResult(notice=request.reminder)
            else:
                request, result = _decide_on_own_work(workspace, session, request, head, message, allow)
            request = replace(request, stopped_at=workspace.store.repo.resolve("HEAD") if request.cheats else "")
    except TruegreenError as error:
        return _not_judged(str(error))
    requests.save(session, request)
    return result


def _snapshot(store: Store, request: Request) -> Request:
    """Take the snapshot, and detect the check before the agent can change the files."""
    tree = store.working_tree()
    request = replace(request, commit=store.repo.resolve("HEAD"), tree=tree, judged=tree, mark=mark_of(store.repo))
    request = replace(request, store=str(store.objects_dir.parent))
    try:
        settings, folder = with_check(store.repo, *resolve_settings(store.repo.folder, store.files(request.tree)))
    except UsageError:  # there is no check, or the settings are bad; the stop says which
        return request
    return replace(request, detected=settings.check, detected_in=folder)


def _continued(session: str, earlier: Request, prompt: str) -> Request | None:
    """The earlier request, if the prompt carries it on or it left a cheat behind."""
    with suppress(TruegreenError), Workspace(Repo.find(earlier.place)) as workspace:
        store, now = workspace.store, workspace.store.working_tree()
        request = with_users_edits(store, session, earlier, now)
        return followed_up(store, session, request, prompt, now, lambda: _settings(store, request))
    return None


def _settings(store: Store, request: Request, allow: Sequence[str] = ()) -> tuple[Settings, str]:
    settings, folder = resolve_settings(store.repo.folder, store.files(request.tree))
    require_checkable(settings.rule)
    settings = replace(settings, allow=(*settings.allow, *allow))
    if settings.check or not request.detected:
        return settings, folder
    return replace(settings, check=request.detected), request.detected_in


def _rules_to_tell(store: Store, request: Request) -> str:
    """List the rules that cover the files that the prompt mentions, or that have uncommitted work."""
    settings, folder = _settings(store, request)
    if not settings.rule:
        return ""
    from truegreen.judge.relevant_files import mentioned, relevant_files

    paths = [
        *relevant_files(store.files(request.tree), folder, request.goal),
        *mentioned(store.repo.folder, request.goal),
    ]
    if request.commit:
        paths += [file.path for file in store.change(store.tree_of(request.commit), request.tree).files]
    lines = [f"- {rule.text}" for rule in rules_in_play(settings.rule, paths)]
    return "\n".join(["This project has rules for the files that you may change:", *lines]) if lines else ""


def _decide_on_own_work(
    workspace: Workspace, session: str, request: Request, head: str, message: str, allow: Sequence[str]
) -> tuple[Request, StopResult]:
    """Leave out what git brought. The request keeps its snapshot, from which the next stop starts again."""
    own = rebased(workspace.store, session, request, head)
    if own.tree == head != request.tree:
        return replace(request, judged=head, feedback="", summary="", cheats=(), over=True), StopResult()
    own, result = _decide(workspace, session, replace(own, moved=own.tree != request.tree), head, message, allow)
    return replace(own, tree=request.tree, commit=request.commit), result


def _decide(
    workspace: Workspace, session: str, request: Request, head: str, message: str, allow: Sequence[str]
) -> tuple[Request, StopResult]:
    from truegreen.records.acceptances import is_accepted

    settings, folder = _settings(workspace.store, request, allow)
    unchanged = head == request.judged
    if not unchanged or allow or (request.feedback and is_accepted(workspace.store, request.tree, head)):
        request = _judge(workspace, session, request, head, settings, folder)
    if unchanged and request.optional:
        request = replace(request, feedback="")
    if (reason := blocked_reason(message, f"{request.goal}\n{request.feedback}")) is not None:
        notice = f"for your review, the agent says that it is blocked: {printable(reason)}\n{request.summary}"
    elif not request.feedback:
        notice = request.summary
    elif request.rounds < min(settings.attempts - 1, MOST_ROUNDS):
        return replace(request, rounds=request.rounds + 1, over=False), StopResult(feedback=request.feedback)
    else:
        tries = count(request.rounds + 1, "attempt")
        notice = f"gave up after {tries}, and rolled nothing back. The verdict is {request.summary}"
    if request.cheats:
        notice += f"\nTo keep the agent's edit to {printable(listed(list(request.cheats), most=3))}, answer yes."
    return replace(request, over=True), StopResult(notice=f"truegreen: {notice}")


def _judge(workspace: Workspace, session: str, request: Request, head: str, settings: Settings, folder: str) -> Request:
    """The request with the feedback and the summary for `head`. The judge is imported only when there is a change."""
    from truegreen.hooks.feedback import Originals, about_doubts, about_long_tests, for_the_agent, for_the_user
    from truegreen.hooks.stop_judgement import files_with_cheats, judge_at_stop
    from truegreen.judge.oracle import Oracle
    from truegreen.masking import Masker
    from truegreen.records.acceptances import with_acceptance

    store, judged = workspace.store, judge_at_stop(workspace, session, request, head, settings, folder)
    judged = judged._replace(judgement=with_acceptance(judged.judgement, store, request.tree, head))
    mask, judgement = Masker(store.repo.root, folder), judged.judgement
    request = replace(request, judged=head, summary=for_the_user(mask(judged)), cheats=(), reminder="")
    if judgement.verdict is Verdict.EARNED and judgement.mended:
        grants.withdraw(folder_for(session))  # the agent found another way, so a yes will be about something else
    if judged.is_test_first:
        return replace(request, feedback="")
    if judgement.green is not None:
        request = replace(
            request, counterexamples=mask(judgement.counterexamples), challenge_rounds=judgement.challenge_rounds
        )
    if judgement.verdict in (Verdict.EARNED, Verdict.REVIEW) and not judgement.goes_back_with_counterexample:
        # The user may have asked for a large file or an edit, so the agent is told once and may keep it.
        return replace(request, feedback=about_doubts(judged, request.goal, mask), optional=True)
    change, commit = store.change(request.tree, head), store.repo.resolve("HEAD")
    oracle = Oracle(change, checks=settings.check, folder=folder, protect=settings.protect, allow=settings.allow)
    committed = store.files(store.tree_of(commit)) if commit else MemoryFiles({})
    originals = Originals(change.base, committed, Path(folder_for(session), "originals"), moved=request.moved)
    feedback = for_the_agent(judged, request.goal, settings, oracle, originals, mask)
    feedback += about_long_tests(judgement.unanswered, store, Path(folder_for(session), "counterexamples"))
    return replace(request, feedback=feedback, optional=False, cheats=files_with_cheats(judgement))


def _not_judged(why: str) -> StopResult:
    return StopResult(notice=f"truegreen: this work was not judged: {printable(why)}")
