"""Finds edits to runner configuration after which a check requires less."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from truegreen.core.change import Change
from truegreen.formats.files import exists, word_set
from truegreen.judge.oracle.loosening import loosenings
from truegreen.judge.oracle.reach import ALL_TOOLS, USUAL_CHECKS, Call, Reach
from truegreen.judge.oracle.roles import MANIFESTS, any_of
from truegreen.judge.oracle.runs import runner_of, runs_of
from truegreen.judge.oracle.selection import kept_tests
from truegreen.runners.config.base import Run, RunnerConfig
from truegreen.runners.config.lookup import runner_configs
from truegreen.runners.config.options import Loosening

_NO_CHECK = word_set("true : echo printf exit cd make just").union(*(tools.package_managers for tools in ALL_TOOLS))
_CHECK_WORDS = ("test", "check", "lint", "guard", *(word for tools in ALL_TOOLS for word in tools.check_words))


def runners_loosened(change: Change, folder: str, checks: tuple[str, ...]) -> Iterator[Loosening]:
    """Compares what each check, or the usual ones of a folder, runs in the two versions."""
    covered: set[RunnerConfig] = set()
    for check in checks:
        before, after = (Reach(files, [check], folder).calls for files in (change.base, change.head))
        old, new = runs_of(before, change.base), runs_of(after, change.head)
        covered |= {run.runner for run in old}
        yield from loosenings(change, old, new)
        yield from _runner_dropped(change, before, after)
        yield from _step_ignored(before, after)
    for runner in runner_configs() if checks == USUAL_CHECKS else ():
        if (
            runner not in covered
            and runner.in_use(change.head, folder)
            and _ran_before(change, folder, runner, covered)
        ):
            old, new = (
                [Run(runner, tuple(runner.from_files(files, folder)), "", folder)]
                for files in (change.base, change.head)
            )
            yield from loosenings(change, old, new)


def _ran_before(change: Change, folder: str, runner: RunnerConfig, covered: set[RunnerConfig]) -> bool:
    """Whether the base uses the runner. One with no file of its own does, if it has tests that no other one runs."""
    if runner.in_use(change.base, folder):
        return True
    tests = kept_tests(change, folder, runner.test_files)
    others = (other for other in runner_configs() if other in covered or other.in_use(change.base, folder))
    taken = any_of(other.test_files for other in others)
    return any(not re.search(taken, f"/{path}") for path in tests)


def _runner_dropped(change: Change, before: list[Call], after: list[Call]) -> Iterator[Loosening]:
    """Reports a step that was removed, unless a new step may replace it."""
    old, new = _steps(before), _steps(after)
    if new.keys() - old.keys():
        return
    for name, call in old.items():
        runner = runner_of(call.command)
        if name not in new and exists(change.head, call.origin) and (runner or not new):
            always_passes = not new and any(later.command.program in ("true", ":", "exit") for later in after)
            message = f"the check no longer runs {name}"
            yield Loosening(call.origin, message, (name, "test"), "proved" if always_passes else "suspected")


def _steps(calls: list[Call]) -> dict[str, Call]:
    """The calls that may check something, by the name of their runner or program."""
    steps = {
        (r.name if (r := runner_of(call.command)) else call.command.program): call for call in calls if call.origin
    }
    return {name: call for name, call in steps.items() if name and name not in _NO_CHECK}


def _step_ignored(before: list[Call], after: list[Call]) -> Iterator[Loosening]:
    """Reports a linter or guard whose failure no longer fails the check."""
    counted = {call.command.words for call in before if not call.ignored}
    counted -= {call.command.words for call in after if not call.ignored}
    for call in after:
        words = call.command.words
        is_check = re.search("|".join((*_CHECK_WORDS, r"\.sh\b")), " ".join(words[:3]))
        if words in counted and is_check and call.command.program not in _NO_CHECK and not runner_of(call.command):
            yield Loosening(call.origin, f"a failure of `{' '.join(words)}` no longer fails the check", (words[0],))


def manifest_loosened(change: Change, path: str) -> Iterator[Loosening]:
    """Compares the two versions of a build manifest that selects the tests. A new one starts a new project."""
    if exists(change.head, path) and (exists(change.base, path) or posixpath.basename(path) not in MANIFESTS):
        for runner in runner_configs():
            yield from runner.manifest_loosenings(change, path)
