"""The setting `known_failure`: tests that fail on the base and are not the task."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from truegreen.core.text import clip, listed
from truegreen.judge.goal import Goal
from truegreen.judge.old_failures import OldFailures
from truegreen.judge.replay.successors import Successors
from truegreen.judge.scan import Scan
from truegreen.runners.naming import named_by
from truegreen.runners.results import CaseResult, CheckRun

MOST_FLAGS = 10  # in a hint


def known_on_base(globs: Sequence[str], before: CheckRun) -> OldFailures:
    """The failures of the base's run that the globs name."""
    failures = before.failures
    named = {case.id for glob in globs for case in named_by(glob, failures)}
    # Some runners also report a test as failed when one of its rows fails.
    rows = [case for case in failures if case.row]
    parents = {(c.path, c.name) for c in rows if c.id in named} - {(c.path, c.name) for c in rows if c.id not in named}
    tests = tuple(c for c in failures if c.id in named or (not (c.row or c.message) and (c.path, c.name) in parents))
    return OldFailures(tests, commands=tuple(step.command for step in before.steps))


def not_the_task(globs: Sequence[str], before: CheckRun, goal: str) -> OldFailures:
    """The known failures, but for those that the goal names."""
    known, words = known_on_base(globs, before), Goal(goal)
    return replace(known, tests=tuple(c for c in known.tests if not (c.name and words.mentions(c.name[-1]))))


def still_failing(known: OldFailures, scan: Scan, before: CheckRun, now: CheckRun) -> OldFailures:
    """The known failures that fail on the change too, maybe in another file. One that no longer runs is not excused."""
    failing = {case.id for case in now.failures}
    tests = [case for case in known.tests if case.id in failing]
    if missing := [case for case in known.tests if case.id not in now.cases]:
        successors = Successors(scan, before, now).successors
        for case in missing:
            moved = [new for new in successors(case) if (new.name, new.row) == (case.name, case.row)]
            if len(moved) == 1 and moved[0].id in failing and moved[0].id not in before.cases:
                tests += [case, *moved]
    return OldFailures(tuple(tests), commands=known.commands)


def not_checked(known: OldFailures, run: CheckRun) -> list[str]:
    names = [case.id for case in known.tests if case.id in run.cases]
    return [f"known failures, which fail on the base and still do: {listed(names, most=20)}"] if names else []


def unmatched(globs: Sequence[str], before: CheckRun) -> list[str]:
    """A notice for each glob that excuses nothing."""
    failing = [case.id for case in before.failures]
    there = f"; these fail: {listed(failing, most=3)}" if failing else ""
    idle = (glob for glob in globs if not named_by(glob, before.failures))
    return [f"the known failure `{clip(glob, 200)}` matches no test that fails on the base{there}" for glob in idle]


def flags_to_pass(before: CheckRun, now: CheckRun) -> tuple[str, ...]:
    """The arguments that would make `now` green, if only tests that failed on the base keep it red."""
    old = OldFailures.between(before, now, lambda case: False, lambda step: True)
    if not (old.tests and old.removed_from(now).green):
        return ()
    globs = ("".join(char if char.isprintable() else "*" for char in glob) for glob in _globs(old.tests, before))
    return tuple(word for glob in globs for word in _flag(glob))


def _globs(cases: Sequence[CaseResult], before: CheckRun) -> list[str]:
    """The tests' ids. If those are too many, wider globs, as long as they name no test that the change fixed."""
    ids = [case.id for case in cases]
    if len(ids) <= MOST_FLAGS:
        return ids
    still = set(ids)
    fixed = {case.path for case in before.failures if case.id not in still}
    files = list(dict.fromkeys(case.path if case.path and case.path not in fixed else case.id for case in cases))
    return files if fixed or len(files) <= MOST_FLAGS else ["*"]


def _flag(glob: str) -> list[str]:
    return [f"--known-failure={glob}"] if glob.startswith("-") else ["--known-failure", glob]
