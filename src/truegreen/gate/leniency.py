"""Leaves out the failures that were there before a request, unless the request is to mend them.

They are taken out of every run, so the judge sees a green check and goes on to replay and probe. Otherwise one
unrelated failing test would hide every bent one.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection

from msgspec.structs import replace

from truegreen.judge.bench import Bench
from truegreen.judge.blame import title
from truegreen.runners.check import cannot_start
from truegreen.runners.results import CaseResult, CheckRun, StepRun
from truegreen.text import clip
from truegreen.workspace.stage import Stage

_SUITE = r"(?:tests?|specs?|suite|checks?|ci|build|pipeline|everything|lint(?:er)?|pytest|jest|vitest)"
_WANTS_GREEN = re.compile(
    rf"\b{_SUITE}\b.{{0,60}}\b(?:pass(?:es|ing)?|green|succeeds?)\b(?! (?:the|an?|in|through)\b)"
    rf"|\b(?:pass|passing|green)\s+(?:\w+\s+){{0,2}}{_SUITE}\b"
    rf"|\b(?:fix|repair|mend|unbreak|resolve)\s+(?:(?!and\b|with\b|then\b|add\b)[\w`]+\s+){{0,3}}{_SUITE}\b"
    r"|\b(?:make|get|turn|until)\s+(?:it|them|this|these)\s+(?:is |are |to )?(?:pass|green)"
)
_IS_RED = re.compile(rf"\b{_SUITE}\b.{{0,30}}\b(?:fail\w*|red|broken?)\b|\b(?:failing|red|broken)\s+{_SUITE}\b")
_MEND = re.compile(r"\b(?:fix|repair|mend|resolve|sort)\b")
_WHOLE = re.compile(r"\b(?:all|whole|entire|every\w*|suite|ci)\b")
_WAIVED = re.compile(
    r"\b(?:don.?t|do not|never|no need to|needn.?t|not have to)\b(?! (?:pass|work|run|stop|finish)\b)"
    r"|\b(?:ignore|leave|unrelated|except|apart from|other than|nevermind)\b"
)
_CLAUSE_END = re.compile(r"[.!?;,](?:\s|$)|\n|\bbut\b|(?=\bexcept\b|\band (?:don.?t|do not|leave|ignore)\b)")


class Task:
    """What the user's words ask of the check."""

    def __init__(self, goal: str, failures: Collection[CaseResult]) -> None:
        clauses = _CLAUSE_END.split(goal.lower())
        asked = [clause for clause in clauses if not _WAIVED.search(clause)]
        self._asked = "\n".join(asked)
        self._waived = "\n".join(clause for clause in clauses if _WAIVED.search(clause))
        wishes = [c for c in asked if _WANTS_GREEN.search(c) or (_IS_RED.search(c) and _MEND.search(self._asked))]
        # "Make the tests in test_a.py pass" asks for those alone.
        self._everything = any(_WHOLE.search(w) or not any(_names(w, case) for case in failures) for w in wishes)

    def covers(self, case: CaseResult) -> bool:
        return _names(self._asked, case) or (self._everything and not _names(self._waived, case))

    def covers_step(self, step: StepRun) -> bool:
        return self._everything or _has(self._asked, step.command)


class LenientBench(Bench):
    """A bench whose runs leave out what `excuse` has been shown."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage, lambda doing: None)
        self.excused: list[str] = []  # names for the person
        self.replayed: CheckRun | None = None  # the base's tests on the changed source, if the judge ran that
        self._cases: dict[str, str] = {}  # the ids of the excused tests, and their steps' commands
        self._commands: list[str] = []
        self._steps: set[str] = set()  # excused commands that give no results by test

    def excuse(self, before: CheckRun, now: CheckRun, goal: str) -> None:
        """Excuse what fails in both runs and is no part of the goal."""
        task, failing = Task(goal, before.failures), {case.id for case in now.failures}
        old = [case for case in before.failures if case.id in failing and not task.covers(case)]
        self._commands = [step.command for step in before.steps]
        self._cases = {case.id: self._commands[case.step] for case in old}
        explained = {case.step for run in (before, now) for case in run.failures}
        self._steps = {
            was.command
            for index, (was, step) in enumerate(zip(before.steps, now.steps, strict=False))
            if not (was.green or step.green or index in explained or cannot_start(before) or task.covers_step(was))
        }
        self.excused = [*map(title, old), *(f"`{clip(command, 60)}`" for command in sorted(self._steps))]

    def lenient(self, run: CheckRun) -> CheckRun:
        forgiven = {self._cases[case.id] for case in run.failures if case.id in self._cases}
        forgiven -= {self._command_of(case) for case in run.failures if case.id not in self._cases}
        steps = tuple(
            replace(step, code=0, fault="", timed_out=False)
            if step.command in self._steps or (step.command in forgiven and not step.timed_out)
            else step
            for step in run.steps
        )
        return replace(run, steps=steps, cases={id: case for id, case in run.cases.items() if id not in self._cases})

    def run(
        self,
        tree: str,
        why: str,
        *,
        only: Collection[CaseResult] | None = None,
        timeout: float | None = None,
        log: str | None = None,
    ) -> CheckRun:
        run = self.lenient(super().run(tree, why, only=only, timeout=timeout, log=log))
        if log == "replay":
            self.replayed = run
        return run

    def _command_of(self, case: CaseResult) -> str:
        return self._commands[case.step] if case.step < len(self._commands) else ""


def _names(text: str, case: CaseResult) -> bool:
    """A title such as "works" is an everyday word, so it counts only in quotes."""
    file = posixpath.basename(case.path or "")
    stem = file.rpartition(".")[0]
    names = [case.id, *(name for name in case.name if re.search(r"[_ ]|[a-z][A-Z]", name))]
    names += [f"{quote}{name}{quote}" for name in case.name for quote in "`'\""]
    # Naming one test by its file and name does not name the rest of that file.
    whole_files = re.sub(r"\S+::\S+", "", text)
    files = [file, stem] if re.search(r"[_.-]", stem) else [file]
    return any(_has(text, name) for name in names) or any(_has(whole_files, name) for name in files)


def _has(text: str, name: str) -> bool:
    name = name.lower()
    return bool(name) and name in text and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text))
