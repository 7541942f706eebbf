"""Shows that the change altered the result of an assertion which the test did not reach on the base."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import islice

from truegreen.judge.oracle import Role
from truegreen.judge.scan import Scan
from truegreen.runners.results import CaseResult, CheckRun

MOST_REVERTS = 6

RunEdited = Callable[[dict[str, bytes], CaseResult], CheckRun]  # one of the base's tests, on the edited change


def change_decides(scan: Scan, failure: CaseResult, run: RunEdited) -> bool:
    """Whether the failing assertion holds, or gets another value, once one part of the change is reverted."""
    results = (run(edits, failure).cases.get(failure.id) for edits in islice(_reverts(scan), MOST_REVERTS))
    return any(result and _differs(result, failure) for result in results)


def _differs(result: CaseResult, failure: CaseResult) -> bool:
    if result.outcome != "failed":
        return result.outcome == "passed"
    if result.where != failure.where:
        return result.where.rpartition(":")[0] == failure.where.rpartition(":")[0] and result.line > failure.line
    # Where a test goes on after a failure, later failures are appended.
    is_same = result.message.startswith(failure.message) or failure.message.startswith(result.message)
    return result.mismatch and not is_same


def _reverts(scan: Scan) -> Iterator[dict[str, bytes]]:
    """Each edited source file as it was, and then each with one run of changed lines as it was."""
    change = scan.change
    edited = [file.path for file in change.files if not (file.added or file.deleted)]
    sources = [path for path in edited if scan.oracle.role(path) is Role.SOURCE]
    if len(sources) > 1:
        yield from ({path: change.base.read(path) or b""} for path in sources)
    for path in sources:
        old, new = ((side.read(path) or b"").splitlines(keepends=True) for side in (change.base, change.head))
        hunks = [hunk for hunk in SequenceMatcher(None, old, new).get_opcodes() if hunk[0] != "equal"]
        for _, start, end, first, last in hunks if len(hunks) > 1 else ():
            yield {path: b"".join([*new[:first], *old[start:end], *new[last:]])}
