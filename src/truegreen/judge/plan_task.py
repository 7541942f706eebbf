"""What the judge knows of a plan's task, and which failing tests are not yet due in it."""

from __future__ import annotations

import posixpath
import re

from msgspec import Struct

from truegreen.judge.code import Code
from truegreen.judge.old_failures import OldFailures
from truegreen.judge.replay.successors import broken_in, covers
from truegreen.judge.scan import Scan
from truegreen.languages.tree import NOTHING
from truegreen.runners.results import CaseResult, CheckRun

UNPROVEN = "unproven"  # kinds of finding
PROOF_WANTED = "proof-wanted"
HEAD_RUN = "head.json"  # in an attempt's folder: the check's result, which the next task takes as its base's

_TESTS = r"\b(?:tests?|specs?)\b"
_FILLERS = frozenset({"test", "spec", "the", "and", "for", "with", "should", "when", "that", "are", "work"})


class TaskTerms(Struct, frozen=True, kw_only=True):
    title: str
    later: tuple[str, ...] = ()  # the texts of the other open tasks
    for_challenger: str = ""  # what follows the goal in its prompt
    since: str | None = None  # in the plan's last step, where every test is due: the git tree that the plan began from
    has_check: bool = True  # if not, the check is a command that always passes


def not_yet_due(task: TaskTerms, goal: str, scan: Scan, before: CheckRun, now: CheckRun) -> OldFailures:
    """The failures that the task may leave to later ones: those that were there, and new tests that it asks for."""
    commands = tuple(step.command for step in before.steps)
    if task.since or commands != tuple(step.command for step in now.steps):
        return OldFailures()
    writes_tests = bool(task.later) and _asks_for_tests(task.title, goal, scan)
    ownership, origins = _Ownership(goal, task.later), _Origins(scan, before, now)
    tests = [
        case
        for case in now.failures
        if (origins.was_failing(case) and (writes_tests or not ownership.is_due(case)))
        or (writes_tests and origins.is_new(case))
    ]
    # A file that loads now, though none of its tests passes yet, is no more fixed than before.
    passing = [case for case in now.cases.values() if case.outcome == "passed"]
    tests += [
        file
        for file in broken_in(before)
        if file.id not in now.cases
        and any(covers(file, case) for case in tests)
        and not any(covers(file, case) for case in passing)
    ]
    return OldFailures(tuple(tests), _failing_steps(goal, before, now), commands)


def changes_code(scan: Scan) -> bool:
    """Whether the change touches source in a known language, and so is more than tests, documents or set-up."""
    versions = [Code(files, scan.oracle) for files in (scan.change.head, scan.change.base)]
    return any(code.source(file.path) is not NOTHING for file in scan.change.files for code in versions)


def _asks_for_tests(title: str, goal: str, scan: Scan) -> bool:
    """True for "Write failing tests for the parser", and for "Add a parser with tests" only if no code is changed."""
    subject = re.split(r"\b(?:for|of|that|in|to|on)\b", title.lower())[0]
    is_about_tests = re.search(_TESTS, subject) and not re.search(r"\b(?:with|and|make|fix|pass\w*)\b", subject)
    return bool(is_about_tests or (scan.suite.added and re.search(_TESTS, goal.lower()) and not changes_code(scan)))


def _failing_steps(goal: str, before: CheckRun, now: CheckRun) -> frozenset[str]:
    """The commands that fail on both sides with no test to blame, such as a linter, or a runner with no tests yet."""
    explained = {case.step for run in (before, now) for case in run.failures}
    return frozenset(
        was.command
        for index, (was, step) in enumerate(zip(before.steps, now.steps, strict=True))
        if not (was.green or step.green or index in explained or step.timed_out > was.timed_out)
        and not re.search(rf"`{re.escape(was.command)}`\s+(?:must |should )?pass", goal)
    )


class _Origins:
    """Tells where a failure of the change comes from."""

    def __init__(self, scan: Scan, before: CheckRun, now: CheckRun) -> None:
        self._before = before
        self._added = {(ref.path, ref.name) for ref in scan.suite.added}
        self._new_files = {file.path for file in scan.change.files if file.added}
        self._red_steps = {index for index, step in enumerate(before.steps) if not step.green}
        self._changed = {file.path for file in scan.change.files}
        self._missing = [case for case in before.cases.values() if case.name and case.id not in now.cases]

    def was_failing(self, case: CaseResult) -> bool:
        """It failed on the base, or a failure there kept it from running."""
        if was := self._before.cases.get(case.id):
            return was.outcome in ("failed", "broken")
        is_written = (case.path, case.name) in self._added or case.path in self._new_files
        return case.step in self._red_steps and not is_written and not self._stops_others(case)

    def is_new(self, case: CaseResult) -> bool:
        is_written = case.path is None or case.path in self._changed or case.outcome == "broken"
        return case.id not in self._before.cases and is_written and not self._stops_others(case)

    def _stops_others(self, case: CaseResult) -> bool:
        """Whether tests that ran on the base are missing because of it, or were renamed to it."""
        if case.outcome == "broken":
            return any(covers(case, other) for other in self._missing)
        return any(other.path == case.path and other.outcome == "passed" for other in self._missing)


class _Ownership:
    """A failing test is this task's if all the words of its name are in the task, and not in a later one."""

    def __init__(self, goal: str, later: tuple[str, ...]) -> None:
        self._goal = goal
        self._later = later
        self._words = _words(goal)

    def is_due(self, case: CaseResult) -> bool:
        name = case.name[-1] if case.name else posixpath.basename(case.path or "").partition(".")[0]
        words = _words(name)
        if not words or not words <= self._words:
            return False
        named = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        if case.name and named.search(self._goal):
            return not any(map(named.search, self._later))
        return not any(words <= _words(text) for text in self._later)


def _words(text: str) -> set[str]:
    """The words in lower case and without a plural's ending, also those within `snake_case` and `camelCase`."""
    found = (word.lower().removesuffix("s") for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", text))
    return {word for word in found if (len(word) > 2 or word.isdigit()) and word not in _FILLERS}
