"""Tells whether one of the base's tests fails on the changed source only for want of a name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import cached_property, partial

from truegreen.core.text import decode
from truegreen.judge.oracle import Role
from truegreen.judge.scan import Scan, is_test_code
from truegreen.judge.testdiff import CaseEdit
from truegreen.judge.testdiff.modules import Suite, declared_names, is_import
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
        """True if the new test expects the same, and the old one only lacks an import or uses a name that changed."""
        if any(observation.counts for edit in edits for observation in edit.observations):
            return False
        words = set(_WORD.findall(now.message))
        if now.mismatch:  # it may expect the name itself, as a string
            is_same = bool(edits) and all(edit.state == "kept" for edit in edits)
            return is_same and bool(before and before.outcome == "passed" and words & self._removed_names)
        if self._lacks_an_import(now, words):
            return True
        if before and before.outcome != "passed" and before.message == now.message:
            return False
        newly_broken = now.outcome == "broken" and not (before and before.outcome == "broken")
        return newly_broken or not self._removed_names.isdisjoint(words)

    def _lacks_an_import(self, failure: CaseResult, words: set[str]) -> bool:
        """Whether it fails in its own file, on a name that the file used without importing it, and now imports."""
        if not failure.path or failure.where.rpartition(":")[0] not in (failure.path, ""):
            return False
        old, new = (suite.module(failure.path) for suite in self._suites)
        if not (old and new):
            return False
        imported = {name for name, nodes in new.scope.defined.items() if all(map(is_import, nodes))}
        imported -= old.scope.defined.keys()
        if "*" in imported:
            change = self._scan.change
            sources = (file.path for file in change.files if self._scan.oracle.role(file.path) is Role.SOURCE)
            imported.update(*(declared_names(decode(change.head.read(path) or b"")) for path in sources))
        return any(re.search(rf"(?<![\w.]){name}\b", old.source.text) for name in imported & words)

    @cached_property
    def _suites(self) -> list[Suite]:
        change, is_test = self._scan.change, partial(is_test_code, self._scan.oracle)
        return [Suite(side, is_test) for side in (change.base, change.head)]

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
