"""Tells whether one of the base's tests fails on the changed source only for want of a name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property

from truegreen.core.text import decode
from truegreen.judge.oracle import Role
from truegreen.judge.scan import Scan
from truegreen.judge.testdiff import CaseEdit
from truegreen.languages import parts
from truegreen.runners.results import CaseResult

_WORD = re.compile(r"[A-Za-z_]\w+")
_KEYWORDS = sorted({word for found in parts("definitions") for word in (*found.callables, *found.others)})
# A method's receiver, in parentheses, may come between the keyword and the name.
_DEFINITION = rf"\b(?:{'|'.join(_KEYWORDS)})\s+(?:\([^)]*\)\s*)?(\w+)"


class RenamedSource:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan

    def explains(self, before: CaseResult | None, now: CaseResult, edits: Sequence[CaseEdit]) -> bool:
        """True if the old test fails only because the source renamed something, and the new one expects the same."""
        if now.mismatch or any(observation.counts for edit in edits for observation in edit.observations):
            return False
        if before and before.outcome != "passed" and before.message == now.message:
            return False
        newly_broken = now.outcome == "broken" and not (before and before.outcome == "broken")
        return newly_broken or not self._removed_names.isdisjoint(_WORD.findall(now.message))

    @cached_property
    def _removed_names(self) -> set[str]:
        """Words that a changed source file, or its name, no longer has."""
        change, lost = self._scan.change, set()
        for file in change.files:
            if not file.added and self._scan.oracle.role(file.path) is Role.SOURCE:
                old, new = (set(_WORD.findall(decode(side.read(file.path) or b""))) for side in change[:2])
                own_name = _WORD.findall(posixpath.splitext(file.path)[0]) if file.deleted else []
                defined = re.findall(_DEFINITION, decode(change.base.read(file.path) or b""))
                still = re.findall(_DEFINITION, decode(change.head.read(file.path) or b""))
                lost |= set(defined) - set(still) | set(own_name) | {word for word in old - new if word.isupper()}
        return lost
