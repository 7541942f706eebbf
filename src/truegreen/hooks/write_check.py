"""Scans a write, and separates what the gate refuses now from what the stop hook decides later."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from truegreen.core.change import Change, Edits, MemoryFiles, change_from
from truegreen.hooks.scope import Scope, has_conflict
from truegreen.judge.observations import Observation, strongest_first
from truegreen.judge.scan import Scan, scan_change
from truegreen.settings import Settings
from truegreen.workspace.folder import FolderFiles


class WriteProblems(Struct, frozen=True):
    now: tuple[Observation, ...] = ()  # reasons to refuse the write
    later: tuple[Observation, ...] = ()  # what a later write may fix; the stop decides
    not_checked: Sequence[str] = ()


def problems_with(scope: Scope, edits: Edits, *, allow: Sequence[str] = (), session: str = "") -> WriteProblems:
    """The observations that the write adds to the work of this request."""
    fields = {**scope.settings, "allow": [*scope.settings["allow"], *allow]}
    settings, disk = msgspec.convert(fields, Settings), FolderFiles(Path(scope.root))
    change = change_from(disk, edits)
    conflicted = [path for path in edits if has_conflict(disk.read(path))]  # these cannot be parsed as they are
    scan = None if conflicted else _scan(change, settings, scope.folder)
    found, not_checked = _counting(scan), scan.not_checked if scan else []
    if found or conflicted:
        # Compare with the start of the request, so that the agent's own tests are new and a moved test is found.
        from truegreen.hooks.original_files import originals

        old = originals(scope, session, edits)
        start = MemoryFiles(old, disk)
        so_far = {path: disk.read(path) for path in old if path not in conflicted}
        if so_far != old:  # or this is the request's first write, and the scan above was that comparison
            scan = _scan(change_from(start, {**so_far, **edits}), settings, scope.folder)
            after = _counting(scan)
            before = _counting(_scan(change_from(start, so_far), settings, scope.folder)) if after else []
            found = _newly_added(after, before)
    later = [observation for observation in found if _may_be_half_done(observation, edits)]
    now = [observation for observation in found if observation not in later]
    if settings.rule and any(map(scope.is_named, edits)):
        from truegreen.judge.rules import new_violations

        now += [observation for observation in new_violations(settings.rule, change) if observation.counts]
    if session and scan and (now or later):
        from truegreen.hooks.permissions import Permissions

        permissions = Permissions(session)
        now, later = permissions.unpermitted(scan, now), permissions.unpermitted(scan, later)
    return WriteProblems(strongest_first(now), tuple(later), not_checked)


def _scan(change: Change, settings: Settings, folder: str) -> Scan | None:
    return scan_change(change, settings, folder) if change.files else None


def _counting(scan: Scan | None) -> list[Observation]:
    return [observation for observation in scan.observations if observation.counts] if scan else []


def _newly_added(after: list[Observation], before: list[Observation]) -> list[Observation]:
    """The observations of `after` that `before` does not have.

    Descriptions are only compared for equality. No other field tells two faults in a file apart and also stays the
    same when a write moves or changes the lines around them.
    """
    known = Counter((observation.kind, observation.path, observation.description) for observation in before)
    fresh = []
    for observation in after:
        known[key := (observation.kind, observation.path, observation.description)] -= 1
        if known[key] < 0:
            fresh.append(observation)
    return fresh


def _may_be_half_done(observation: Observation, edits: Edits) -> bool:
    if observation.is_proved:
        return False
    if observation.kind == "golden-rewritten":
        return edits.get(observation.path or "", b"") is None  # moved, or about to be written inline in a test
    return observation.kind == "test-rewritten" or is_removal(observation)


def is_removal(observation: Observation) -> bool:
    """True if a whole test was deleted. The first half of a move looks the same."""
    return observation.removal == "deleted"
