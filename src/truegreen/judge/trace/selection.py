"""Chooses the tests to trace, so that tracing costs a small part of the check."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from truegreen.core.text import decode
from truegreen.judge.replay.comparison import Replay
from truegreen.languages.idioms import module_name
from truegreen.runners.results import CaseResult

LEAST_SECONDS = 1.0  # that the tests which the change did not touch may take
SHARE = 0.08  # of the check's time, if that is more


def touched_tests(replay: Replay) -> list[CaseResult]:
    """The head's passing tests that went from red to green, are new, or were edited."""
    edited = (case for edit in replay.scan.suite.edits for ref in edit.new for case in replay.results_for(ref))
    new = (case for case in replay.head.cases.values() if case.id not in replay.base.cases)
    found = {case.id: case for case in (*replay.fixed_tests(), *new, *edited)}
    return [case for case in found.values() if case.outcome == "passed"]


def tests_to_trace(replay: Replay, paths: Sequence[str]) -> list[CaseResult]:
    """The touched tests, and as many others as fit in the time: first those nearest to the changed `paths`."""
    touched = touched_tests(replay)
    ids, files = {case.id for case in touched}, {case.path for case in touched}
    others = [case for case in replay.head.cases.values() if case.outcome == "passed" and case.id not in ids]
    seconds = replay.head.seconds
    if seconds <= 3 * LEAST_SECONDS:
        return touched + others
    modules = {module_name(path) for path in paths}

    @cache
    def distance(path: str | None) -> tuple[bool, ...]:
        text = decode(replay.scan.change.head.read(path) or b"") if path else ""
        in_name, in_text = (any(name in where for name in modules) for where in (path or "", text))
        return not in_name, path not in files, not in_text

    fitting = int(len(replay.head.cases) * max(LEAST_SECONDS / seconds, SHARE))
    return touched + sorted(others, key=lambda case: distance(case.path))[: max(fitting, not touched)]
