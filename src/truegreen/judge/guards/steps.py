"""Asks of each step that was red without a failing test whether what it rejected was fixed, or only hidden."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, partial

from truegreen.core.text import clip, encoding_of, is_binary
from truegreen.formats.files import text_or_nothing
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.goal import Goal
from truegreen.judge.guards.complaints import Complaint, complaints
from truegreen.judge.guards.evasion import evaded
from truegreen.judge.guards.removals import removed
from truegreen.judge.guards.revision import Revision
from truegreen.judge.guards.silencers import silenced
from truegreen.judge.observations import Observation
from truegreen.judge.oracle import Role
from truegreen.runners.results import CaseResult, StepRun


class RedSteps:
    def __init__(self, judge: JudgeContext, facts: Facts) -> None:
        self._judge = judge
        self._facts = facts
        self._change = facts.scan.change
        self._role = facts.scan.oracle.role

    @cached_property
    def _files(self) -> list[Revision]:
        base, head, files = self._change
        paths = [file.path for file in files if self._role(file.path) in (Role.SOURCE, Role.TEST)]
        paths = [
            path for path in paths if not (self._facts.scan.oracle.allowed(path) or is_binary(head.read(path) or b""))
        ]
        return [Revision(path, text_or_nothing(base, path), text_or_nothing(head, path)) for path in paths]

    @cached_property
    def _by_path(self) -> dict[str, Revision]:
        return {file.path: file for file in self._files}

    def observations(self, index: int) -> list[Observation]:
        facts, goal = self._facts, Goal(self._judge.goal)
        step = facts.base_run.steps[index]
        name, rejected = (
            f"`{clip(step.command, 50)}`",
            [one for one in self._complaints(step) if self._is_diagnosis(one)],
        )
        did_not_build = any(case.step == index for case in facts.base_run.failures)
        if did_not_build:  # a test that does not compile asks for code, and is no complaint about it
            rejected = [one for one in rejected if self._role(one.path) is Role.SOURCE]
            if not rejected:
                return []
        sources = [file for file in self._files if self._role(file.path) is Role.SOURCE]
        found = silenced(self._files, rejected, partial(self._trial, index), name)
        found += removed(sources, rejected, goal, name)
        if found or did_not_build:
            return found
        return evaded(self._judge.checker, facts.scan, facts.head, step, index, None if rejected else goal)

    def _complaints(self, step: StepRun) -> list[Complaint]:
        return complaints(step.output, self._change, self._judge.options.folder)

    def _is_diagnosis(self, complaint: Complaint) -> bool:
        """False for a frame of a stack trace, and for a line that a search such as `grep -n` only quotes."""
        file = self._by_path.get(complaint.path)
        is_quote = file and file.old.text_of(complaint.line).strip(" \t\r-:").split() == complaint.text.split()
        return not (is_quote or complaint.is_frame)

    def _trial(self, index: int, texts: Mapping[str, str]) -> Sequence[Complaint] | None:
        judge, step = self._judge, self._facts.run.steps[index]
        read = self._change.head.read
        edits = {path: text.encode(encoding_of(read(path) or b""), errors="replace") for path, text in texts.items()}
        # A step that also runs tests may fail for the lack of any, so it cannot be run with none selected.
        only = None if step.runners else [CaseResult("", "", "failed", step=index)]
        tree = judge.store.edited(self._facts.head, edits)
        run = judge.checker.run(tree, "running the check without the new casts and suppressions", only=only)
        return next((self._complaints(one) for one in run.steps if one.command == step.command and not one.green), None)
