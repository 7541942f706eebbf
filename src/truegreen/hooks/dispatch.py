"""Answers one call of a hook. Imports are inside functions, so that a write to plain source loads little."""

from __future__ import annotations

import os

from truegreen.agents.hook_protocol import Answer, Call
from truegreen.agents.pending_files import PendingFiles
from truegreen.hooks import grants
from truegreen.hooks.places import Places, place_of
from truegreen.hooks.scope import Scope, has_conflict, root_of
from truegreen.hooks.session import conversation_of, folder_for, goal_of, state_folder
from truegreen.hooks.tampering import tampering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    from truegreen.masking import Masker

    Text = TypeVar("Text", str, list[str])

RUN_SCOPE = "scope.json"


class Hook:
    """Has one method for each event. `run` is the folder that `truegreen run` prepared, if it started the agent."""

    def __init__(self, call: Call, run: str | None) -> None:
        if call.parent and not run:
            call.session = conversation_of(call.session, call.parent)
        self._call = call
        self._run = run
        self._root = root_of(call.cwd)  # of the project at hand; a write may name others
        self._session = call.session  # under which that project's request is kept
        self._masker: Masker | None = None
        self.folder = run or folder_for(call.session)

    def prompt(self) -> Answer:
        if self._run:
            return Answer()
        import contextlib
        from pathlib import Path

        from truegreen.hooks import following, requests
        from truegreen.hooks.stop import begin

        call, earlier = self._call, requests.load(self._call.session)
        if call.by_subagent:
            return Answer()
        context, request = begin(call.session, Path(call.cwd), call.text), requests.load(call.session)
        if not requests.is_from_user(call.text, earlier):
            return Answer()
        following.at_prompt(Places(call.session), call.text)
        if request and request.continued:
            return Answer(context=context)
        grants.forget(self.folder)
        for name in (name for name in os.listdir(self.folder) if name.startswith("scope-") and name.endswith(".json")):
            with contextlib.suppress(FileNotFoundError):  # the user's and the project's hooks run at once
                os.unlink(os.path.join(self.folder, name))
        return Answer(context=context, notice=self._build_scope()[1] if self._root else "")

    def stop(self) -> Answer:
        if self._call.interrupted or self._call.by_subagent:
            return Answer()
        from truegreen.hooks import refusals, requests
        from truegreen.hooks.following import at_stop

        requests.expect(self._call.session, self._call.scheduled)
        result = at_stop(Places(self._call.session), self._call.cwd, self._call.text, self._allowed)
        notice = result.notice
        if not result.feedback and (refused := grants.waiting(self.folder)):
            notice = f"{notice}\n{refusals.offer(refused)}".lstrip()
        return Answer("refuse" if result.feedback else "pass", result.feedback, notice=self._masked(notice))

    def written(self) -> Answer:
        grants.written(self.folder, self._call.tool_id)
        return Answer()

    def write(self, pending: PendingFiles) -> Answer:
        if cause := tampering(pending, None if self._run else state_folder()):
            from truegreen.hooks.refusals import refusal

            advice = "Carry on with the goal. If this is needed for it, say why and leave it to the user."
            return Answer("refuse", refusal([self._masked(cause)], self._goal(), [advice]))
        if self._run:
            return self._write_in_project(pending, pending.files) if pending.files else Answer()
        places, answer = Places(self._call.session), Answer()
        places.watch_commands(pending)
        for root, files in places.by_project(pending.files).items():
            self._root, self._session = root, places.session_for(root)
            found = self._write_in_project(pending, files)
            if found.action == "refuse":
                return found
            if answer.action == "pass" and (found.action == "ask" or found.context or found.notice):
                answer = found
        return answer

    def _write_in_project(self, pending: PendingFiles, files: dict[str, bytes | None]) -> Answer:
        scope, notice = self._scope()
        edits = {path: content for real, content in files.items() if (path := scope.relative(real))}
        edits = {path: content for path, content in edits.items() if content is not None or not scope.is_cache(path)}
        needs_scan = any(_needs_scan(scope, path, content) for path, content in edits.items())
        answer = self._scan(scope, edits, bool(pending.commands)) if needs_scan else Answer()
        answer.notice = notice or answer.notice
        return answer

    def _scan(self, scope: Scope, edits: dict[str, bytes | None], by_shell: bool) -> Answer:
        from truegreen.hooks import refusals
        from truegreen.hooks.write_check import is_removal, problems_with

        session = "" if self._run else self._session
        found = problems_with(scope, edits, allow=self._allowed(scope.root), session=session)
        # A shell has `mv` for a move, so `rm` of a test's only copy counts as a deletion.
        lost = [one for one in found.later if by_shell and is_removal(one) and edits.get(one.path or "", b"") is None]
        now = [*found.now, *lost]
        if now and self._run:  # nobody is there to ask, and the judge sees the whole change afterwards
            from truegreen.judge.goal import Goal
            from truegreen.judge.replay.requests import Requests

            requests = Requests(Goal(self._goal()))
            now = [one for one in now if not requests.may_cover(one)]
        if not now:
            unread = f"truegreen's gate could not check {found.not_checked[0]}" if found.not_checked else ""
            reminder = refusals.reminder(found.later) if found.later else ""
            return Answer(context=self._masked(reminder), notice=self._masked(unread))
        may_be_intended = all(
            one in lost or (one.kind in refusals.EXPECTATIONS and one.basis == "suspected") for one in now
        )
        if may_be_intended and self._call.can_ask and not self._run:
            grants.asked(self.folder, self._call.tool_id, now)
            return Answer("ask", self._masked(refusals.question(now)))
        if not self._run:
            grants.refused(self.folder, zip(self._masked([*map(refusals.cause, now)]), now, strict=True))
        advice = refusals.advice(now, interactive=not self._run)
        causes = self._masked(refusals.causes(now))
        return Answer("refuse", refusals.refusal(causes, self._goal(), advice))

    def _masked(self, text: Text) -> Text:
        if not text:
            return text
        if self._masker is None:
            from pathlib import Path

            from truegreen.masking import Masker

            cwd = os.path.realpath(self._call.cwd)
            root = root_of(cwd)
            self._masker = Masker(Path(root), cwd[len(root) :].strip("/")) if root else Masker()
        return self._masker(text)

    def _allowed(self, root: str) -> list[str]:
        """The user's grants for the project in which the request began hold wherever the agent goes from there."""
        if self._run:
            return []
        roots = dict.fromkeys((root, Places(self._call.session).home or root))
        return [glob for one in roots for glob in grants.granted(one)]

    def _goal(self) -> str:
        return str(self._scope()[0].fields["goal"]) if self._run else goal_of(self._call.session)

    def _scope_file(self) -> str:
        return os.path.join(self.folder, RUN_SCOPE if self._run else f"scope-{grants.key_of(self._root or '')}.json")

    def _scope(self) -> tuple[Scope, str]:
        known = self._run or os.path.exists(self._scope_file())
        return (Scope.load(self._scope_file()), "") if known else self._build_scope()

    def _build_scope(self) -> tuple[Scope, str]:
        from truegreen.hooks.scope_builder import scope_of_project

        is_here = self._root in (None, root_of(self._call.cwd))
        scope, notice = scope_of_project(self._call.cwd if is_here else place_of(self._session) or str(self._root))
        scope.save(self._scope_file())
        return scope, notice


def _needs_scan(scope: Scope, path: str, content: bytes | None) -> bool:
    """False for a file that the gate does not watch, a write that only adds tests, and a conflict half resolved."""
    if not scope.watches(path) or (has_conflict(content) and has_conflict(scope.read(path))):
        return False
    from truegreen.hooks.added_tests import only_adds_tests

    return scope.is_named(path) or not only_adds_tests(f"{scope.root}/{path}", content)
