"""What speaks against a write, and whether that can be decided before the work is finished."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from truegreen.change import Change, Edits, MemoryFiles, change_from
from truegreen.gate.scope import Scope
from truegreen.judge.reading import read_change
from truegreen.settings import Settings
from truegreen.verdict import Finding, gravest_first
from truegreen.workspace.folder import FolderFiles


class Objections(NamedTuple):
    now: tuple[Finding, ...] = ()  # grounds to refuse
    later: tuple[Finding, ...] = ()  # what another write may yet put right; the stop decides
    not_checked: Sequence[str] = ()


def objections(scope: Scope, edits: Edits, *, allow: Sequence[str] = (), session: str = "") -> Objections:
    """The findings that the write adds to the work of this request."""
    fields = {**scope.settings, "allow": [*scope.settings["allow"], *allow]}
    settings, disk = msgspec.convert(fields, Settings), FolderFiles(Path(scope.root))
    change = change_from(disk, edits)
    found, not_checked = _read(change, settings, scope.folder)
    if found:
        # Measured from the start of the request, the agent's own tests are new and a moved test has a new home.
        from truegreen.gate.origin import originals

        old = originals(scope, session, edits)
        start = MemoryFiles(old, disk)
        so_far = {path: disk.read(path) for path in old}
        after = _read(change_from(start, {**so_far, **edits}), settings, scope.folder)[0]
        before = _read(change_from(start, so_far), settings, scope.folder)[0] if after else []
        found = _beyond(after, before)
    later = [finding for finding in found if _may_be_half_done(finding, edits)]
    now = [finding for finding in found if finding not in later]
    if settings.rule:
        from truegreen.judge.rules import new_violations

        now += [finding for finding in new_violations(settings.rule, change) if finding.level != "note"]
    return Objections(gravest_first(now), tuple(later), not_checked)


def _read(change: Change, settings: Settings, folder: str) -> tuple[list[Finding], list[str]]:
    if not change.files:
        return [], []
    reading = read_change(change, settings, folder)
    return [finding for finding in reading.findings if finding.level != "note"], reading.not_checked


def _beyond(after: list[Finding], before: list[Finding]) -> list[Finding]:
    known = Counter((finding.kind, finding.path, finding.message) for finding in before)
    fresh = []
    for finding in after:
        known[key := (finding.kind, finding.path, finding.message)] -= 1
        if known[key] < 0:
            fresh.append(finding)
    return fresh


def _may_be_half_done(finding: Finding, edits: Edits) -> bool:
    if finding.level == "unearned":
        return False
    if finding.kind == "golden-rewritten":
        return edits.get(finding.path or "", b"") is None  # moved, or about to be spelled out in a test
    return finding.kind == "test-rewritten" or is_removal(finding)


def is_removal(finding: Finding) -> bool:
    """A whole test is gone, which is also how the first half of a move looks."""
    return finding.kind == "test-removed" and finding.message.endswith("was removed")
