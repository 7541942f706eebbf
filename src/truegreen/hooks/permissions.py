"""What the user has permitted in this request: by the words of a prompt, or by saying yes to a refusal."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from truegreen.hooks import grants
from truegreen.hooks.requested_edits import RequestedEdits
from truegreen.hooks.requests import Request, load
from truegreen.hooks.session import folder_for
from truegreen.judge.goal import Goal
from truegreen.judge.observations import BEHAVIOUR_CHANGES, Observation
from truegreen.judge.oracle import Role
from truegreen.judge.replay.requests import Requests
from truegreen.judge.scan import Scan

_OPENING = re.compile(r"(?i)^(?:\w+,? )?now\b")  # this "now" announces no change of behaviour
_REPAIR = ("fix", "bug", "fail", "fails", "failing", "failure", "red", "broken", "pass", "passing", "green")


class Permissions:
    def __init__(self, session: str, request: Request | None = None) -> None:
        request = request or load(session)
        self._prompts = request.prompts if request else ("",)
        self._approved = grants.approved(folder_for((request and request.conversation) or session))

    @cached_property
    def edits(self) -> RequestedEdits:
        return RequestedEdits(self._prompts)

    @cached_property
    def _goal(self) -> Goal:
        return Goal("\n\n".join(_OPENING.sub("", prompt) for prompt in self._prompts))

    def applied(self, scan: Scan, observations: Iterable[Observation]) -> list[Observation]:
        """The observations, with those that the user approved as notes, and those that they asked for as `review`."""
        tests = {grants.edit_key(one): edit.old.name for edit in scan.suite.edits for one in edit.observations}

        def lowered(one: Observation) -> Observation:
            if one.counts and grants.edit_key(one) in self._approved:
                return replace(one, basis="allowed", runs=None if one.description else one.runs)
            if one.counts and self.edits.cover(one, tests.get(grants.edit_key(one), ())):
                return replace(one, basis="maybe asked for", runs=None if one.description else one.runs)
            return one

        return [lowered(one) for one in observations]

    def asks_for(self, scan: Scan, one: Observation) -> bool:
        return self.applied(scan, [replace(one, basis="suspected")])[0].basis != "suspected"

    def names_removal(self, one: Observation) -> bool:
        """Whether a prompt asks to remove something that the lines which this edit removes mention."""
        return Requests(self._goal).a_removal(one.quoted_lines("-"))

    def unpermitted(self, scan: Scan, observations: Iterable[Observation]) -> list[Observation]:
        """Those that the user did not permit, and that are no likely part of a change that they asked for."""
        left = (one for one in self.applied(scan, observations) if one.counts and one.basis != "maybe asked for")
        return [one for one in left if not self._may_follow_from_goal(scan, one)]

    def _may_follow_from_goal(self, scan: Scan, one: Observation) -> bool:
        """Whether a change of behaviour may need this edit. Only the runs at the stop can tell."""
        if one.basis != "suspected" or one.kind not in BEHAVIOUR_CHANGES or self.edits.rule_out(one):
            return False
        goal, requests = self._goal, Requests(self._goal)
        if one.values and one.values.is_asked_by(goal):
            return True
        names = [*one.quoted_lines("-")[:1], posixpath.basename(one.path or "").partition(".")[0]]
        if one.kind == "test-removed" and requests.a_removal(names):
            return True
        if one.kind == "tolerance-widened" or not requests.says_more_than_green:
            return False
        sources = [file for file in scan.change.files if scan.oracle.role(file.path) is Role.SOURCE]
        has_source, is_repair = bool(sources), goal.has_word(*_REPAIR)
        if one.kind == "test-removed":
            return not is_repair and any(file.deleted for file in sources)
        # A test rightly loses an assertion or an input only if a feature goes or changes, or a limit moves.
        if one.kind == "assertion-removed":
            return has_source and (requests.a_change or self.names_removal(one))
        if one.kind == "input-edited" and one.values and not (requests.a_change or goal.numbers):
            return False
        return (has_source and requests.a_change) if is_repair else (has_source or requests.a_change)
