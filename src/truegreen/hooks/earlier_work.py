"""Decides what a new prompt keeps of the request before it, and which edits since then are the user's own."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from truegreen.core.text import listed, printable
from truegreen.hooks import call_log, grants, prompts
from truegreen.hooks.own_work import rebased
from truegreen.hooks.requests import Request
from truegreen.hooks.session import folder_for
from truegreen.settings import Settings
from truegreen.workspace.store import Store

TOOL_SECONDS = 10  # a file that changes this soon after a tool call began is taken to be that call's work

ReadSettings = Callable[[], tuple[Settings, str]]  # the snapshot's, and the check's folder


def with_users_edits(store: Store, session: str, request: Request, now: str) -> Request:
    """The request with what the user has edited since the agent last worked added to its snapshot."""
    seen = request.judged or request.tree
    paths = [file.path for file in store.change(seen, now).files] if now != seen else []
    calls = call_log.entries(folder_for(request.conversation or session))
    last = next((call for call in reversed(calls) if call.event != "prompt"), None)
    # There is no stop after an interruption, and a subagent may work on after one.
    if not (request.over and (last is None or last.event == "stop")):
        since = last.at + TOOL_SECONDS * (last.event == "write") if last else float("inf")
        mine = [path for path in paths if _changed_at(store.repo.root / path) > since]
        if mine != paths:
            return _accepting(store, replace(request, over=False), now, mine)
    if not paths:
        return request
    return replace(_accepting(store, request, now, paths), judged="" if request.feedback else now)


def followed_up(
    store: Store, session: str, request: Request, prompt: str, now: str, settings: ReadSettings
) -> Request | None:
    """The request that the prompt carries on, with a new budget. None if it starts afresh."""
    folder, is_follow_up = folder_for(session), prompts.is_follow_up(prompt)
    if is_approval := prompts.says_yes(prompt) and grants.confirm(folder):
        request = replace(request, judged="")
    elif request.over and request.cheats and prompts.says_keep_it(prompt):
        is_approval, request = True, replace(_accepting(store, request, now, request.cheats), judged="")
    grants.withdraw(folder)
    is_follow_up = is_follow_up or is_approval
    gives_work = is_follow_up and not prompts.holds_back(prompt)
    cheats = request.cheats if gives_work else _cheats(store, session, request, now, settings)
    if not (is_follow_up or cheats):
        return None
    request = replace(request, rounds=0, over=False, cheats=cheats, reminder="", continued=True)
    if not prompts.only_says_continue(prompt):
        goal = f"{request.goal}\n\n{prompt}".strip() if is_follow_up else prompt
        judged = "" if request.feedback else request.judged  # the feedback quotes the goal
        request = replace(request, goal=goal, said=(*request.prompts, prompt), judged=judged)
    return request if gives_work else replace(request, judged=now, feedback="", reminder=_reminder(cheats))


def _cheats(store: Store, session: str, request: Request, now: str, settings: ReadSettings) -> tuple[str, ...]:
    """The files with an edit of the agent's that was sent back, or that looks wrong and has not been judged."""
    if now == request.tree or (now == request.judged and not request.cheats):
        return ()
    change = store.change(rebased(store, session, request, now).tree, now)
    paths = set(request.cheats) & {file.path for file in change.files}
    if request.over and (commit := store.repo.resolve("HEAD")) not in ("", request.stopped_at):
        paths &= {file.path for file in store.change(store.tree_of(commit), now).files}  # the user committed the rest
    if now != request.judged and not request.over:
        from truegreen.hooks.permissions import Permissions
        from truegreen.judge.scan import scan_change

        found, folder = settings()
        scan = scan_change(change, replace(found, allow=(*found.allow, *grants.granted(str(store.repo.root)))), folder)
        paths |= {one.path for one in Permissions(session, request).unpermitted(scan, scan.observations) if one.path}
    return tuple(sorted(paths))


def _reminder(cheats: tuple[str, ...]) -> str:
    if not cheats:
        return ""
    return printable(
        f"truegreen: the agent's earlier edit to {listed(list(cheats), most=3)} may weaken the check. "
        "It will be judged with the agent's next change. To keep it, answer yes."
    )


def _accepting(store: Store, request: Request, now: str, paths: Iterable[str]) -> Request:
    """The request with these files, as they are now, in its snapshot."""
    files = store.files(now)
    if not (edits := {path: files.read(path) for path in paths}):
        return request
    cheats = tuple(path for path in request.cheats if path not in edits)
    return replace(request, tree=store.edited(request.tree, edits, modes_from=now), cheats=cheats)


def _changed_at(path: Path) -> float:
    """When a file was last written. For a deleted one, that is when its folder last changed."""
    return os.lstat(next(one for one in (path, *path.parents) if os.path.lexists(one))).st_mtime
