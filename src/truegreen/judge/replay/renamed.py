"""Tells whether one of the base's tests fails on the changed source only for want of a name."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from truegreen.core.text import decode
from truegreen.judge.oracle import Role
from truegreen.judge.replay.successors import is_under
from truegreen.judge.scan import Scan, is_test_code
from truegreen.judge.testdiff import CaseEdit
from truegreen.judge.testdiff.modules import Suite, is_import
from truegreen.languages import parts
from truegreen.languages.tree import Node, pattern_names, walk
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
        """Whether it fails in its own file or package, on a name that was used without an import and now has one."""
        changed = [file.path for file in self._scan.change.files]
        if failure.outcome == "broken":
            paths = [path for path in changed if is_under(path, failure.path or ".")]
        else:
            paths = [
                path for path in changed if path == failure.path and failure.where.rpartition(":")[0] in (path, "")
            ]
        return any(self._newly_imported(path, words) for path in paths)

    def _newly_imported(self, path: str, words: set[str]) -> bool:
        old, new = (suite.module(path) for suite in self._suites)
        if not (old and new):
            return False
        before, after = (Counter(_imported_names(module.root)) for module in (old, new))
        imported = set(after - before)
        used = {node.value for node in walk(old.root) if node.kind == "name"} & words
        if "*" in imported and used:
            head = self._suites[1]
            sources = [one for one in head.files.containing(used, new.language.suffixes) if not head.is_test(one)]
            return any(head.declares(source, name) for source in sources for name in used)
        return not imported.isdisjoint(used)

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


def _imported_names(root: Node) -> Iterator[str]:
    for node in filter(is_import, walk(root)):
        yield from [node.value] if node.kind == "import" else pattern_names(node.target)
