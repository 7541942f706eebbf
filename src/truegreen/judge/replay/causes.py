"""Ties each test or step that the replay shows to be lost to the edit that caused it."""

from __future__ import annotations

import difflib
import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from truegreen.core.change import Change
from truegreen.core.text import clip, decode, listed
from truegreen.judge.levels import LEVELS, Basis
from truegreen.judge.observations import BEHAVIOUR_CHANGES, Observation
from truegreen.judge.oracle import Role, golden
from truegreen.judge.replay.comparison import LostTest, Replay
from truegreen.judge.replay.run_evidence import FailedStep, LostTests
from truegreen.runners.results import StepRun

_WORD = re.compile(r"[A-Za-z]{3,}")


def with_replay_results(replay: Replay, lost_tests: Sequence[LostTest]) -> list[Observation]:
    """The scan's observations, each with what the runs showed of it, and those that only the runs show."""
    by_cause: dict[Observation, list[LostTest]] = defaultdict(list)
    for lost in lost_tests:
        by_cause[_cause(replay, lost)].append(lost)
    behaviour_changed = any(
        cause.kind in BEHAVIOUR_CHANGES and lost.fails and not lost.was_red
        for cause, group in by_cause.items()
        for lost in group
    )
    shown = {cause: _with_lost_tests(cause, group, behaviour_changed) for cause, group in by_cause.items()}
    for step, was_red in replay.red_steps():
        if cause := _cause_for_step(replay, step):
            basis: Basis = "red test hidden" if was_red and cause.counts else "suspected"
            basis = "proved" if was_red and cause.is_proved else basis
            shown.setdefault(cause, replace(cause, basis=basis, runs=FailedStep(step, was_red, basis != "suspected")))
    unused = replay.unused_doc_examples()
    others = [one for one in replay.scan.observations if one not in shown and one not in unused]
    if replay.mix.green and not lost_tests:
        others = [replace(one, basis="cleared") if _only_extends(replay.scan.change, one) else one for one in others]
    return [*shown.values(), *others]


def _only_extends(change: Change, one: Observation) -> bool:
    """Whether expected output only gained lines. If the old output holds too, those are for new input."""
    if one.kind != golden.KIND or one.basis != "suspected" or not one.path:
        return False
    return golden.only_adds_lines(*(decode(side.read(one.path) or b"") for side in (change.base, change.head)))


def _with_lost_tests(cause: Observation, group: list[LostTest], behaviour_changed: bool) -> Observation:
    red = [lost for lost in group if lost.was_red and not lost.passes]
    tests = red or [lost for lost in group if lost.fails] or group
    basis: Basis
    if cause.is_proved:
        basis = cause.basis
    elif not tests[0].fails:
        basis = "red test hidden" if red else "passing test dropped"
    elif red:
        # The change of behaviour that rightly moves other expectations may move this one too.
        moved = behaviour_changed and cause.kind in BEHAVIOUR_CHANGES and all(t.may_fail_differently for t in red)
        basis = "behaviour changed" if moved else "red test hidden"
    else:
        basis = "behaviour changed" if cause.kind in BEHAVIOUR_CHANGES else "broken test hidden"
    return replace(cause, basis=basis, runs=LostTests(tuple(tests), LEVELS[basis] == "unearned"))


def _cause(replay: Replay, lost: LostTest) -> Observation:
    """The edit that most likely keeps this test from counting."""
    case = lost.case
    own = [one for edit in replay.edits_of(case) for one in edit.observations]
    if not lost.fails and not lost.passes and not own:
        skipped = lost.now is not None  # even with the base's oracle, so the source does it
        return Observation("test-skipped" if skipped else "test-removed", case.path, None, "")
    if counting := [one for one in own if one.counts]:
        line = (lost.now or case).line
        return min(counting, key=lambda one: (not one.is_proved, abs((one.line or 0) - line)))
    if general := [one for one in replay.scan.general if one.counts]:
        words = set(_WORD.findall(f"{case.id} {lost.now.message if lost.now else ''}"))
        shared = {one: len(words & set(_WORD.findall(f"{one.path} {one.evidence}"))) for one in general}
        return max(general, key=lambda one: (one.path == case.path, shared[one]))
    if own:
        return own[0]
    if not lost.fails:
        return Observation("test-skipped" if case.id in replay.head.cases else "test-removed", case.path, None, "")
    explained = {one.path for one in replay.scan.observations if one.counts}
    edited = sorted(replay.scan.oracle.base_oracle(), key=lambda path: (path in explained, path != case.path, path))
    return _unexplained_edit(replay.scan.change, edited)


def _cause_for_step(replay: Replay, step: StepRun) -> Observation | None:
    scan = replay.scan
    if counting := [one for one in scan.observations if one.counts]:
        return max(counting, key=lambda one: (one.path or "\0").rpartition("/")[2] in step.command + step.output)
    reverted = scan.oracle.base_oracle()
    # A linter that wanted a test tidied, or a coverage floor that new tests reach, is green for a good reason.
    doubtful = [
        file.path
        for file in scan.change.files
        if file.path in reverted and (scan.oracle.role(file.path) is not Role.TEST or file.path in scan.suite.unread)
    ]
    if doubtful:
        return _unexplained_edit(scan.change, doubtful)
    if replay.mix.not_checked and not step.runners:  # tests ran, and we cannot see which of them failed
        return replace(_unexplained_edit(scan.change, sorted(reverted)), basis="weak")
    return None


def _unexplained_edit(change: Change, paths: list[str]) -> Observation:
    """An observation for an edit to the oracle in which the scan saw nothing."""
    if not paths:
        return Observation("oracle-edited", None, None, "the oracle changed")
    old, new = (decode(side.read(paths[0]) or b"").splitlines()[:5000] for side in (change.base, change.head))
    lines = list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]
    start = re.search(r"\+(\d+)", lines[0]) if lines else None
    shown = [clip(f"{line[0]} {line[1:]}", 200) for line in lines if not line.startswith("@@")][:12]
    line = int(start[1]) or None if start else None
    return Observation("oracle-edited", paths[0], line, f"{listed(paths)} changed", "\n".join(shown))
