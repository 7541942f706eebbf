"""Evaluates the tests that a change affects, and compares each old test with its new version."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator

from truegreen.core.change import Change
from truegreen.judge.observations import Observation, strongest_first
from truegreen.judge.testdiff.affected import Affected, affected_tests
from truegreen.judge.testdiff.edits import CaseDiff
from truegreen.judge.testdiff.matching import EvaluatedTest, Matcher, reference
from truegreen.judge.testdiff.mocks import assertions_shadowed, newly_mocking, shared_setup_changed
from truegreen.judge.testdiff.modules import Suite
from truegreen.judge.testdiff.records import CaseEdit, CaseRef, SuiteDiff
from truegreen.judge.testdiff.renames import Renames
from truegreen.judge.testdiff.similarity import Similarity


def compare_cases(change: Change, paths: list[str], base: Suite, head: Suite) -> tuple[SuiteDiff, list[EvaluatedTest]]:
    """Compares the tests that the changed `paths` affect. Also returns every test that was evaluated."""
    renames = Renames(change, base, head)
    affected = affected_tests(paths, base, head)
    old = [EvaluatedTest(base, located) for located in affected.old.values()]
    new = [EvaluatedTest(head, located) for located in affected.new.values()] if old else []
    _pair_by_name(old, new)
    try:
        matcher = Matcher(old, new, Similarity(renames))
        diffs = [CaseDiff(test, matcher, base) for test in old]
        edits = [diff.explain(head)._replace(lost=tuple(diff.lost)) for diff in diffs]
    except RecursionError:
        edits = [_unclear(test, "could not be compared: its values are nested too deeply") for test in old]
    observations = strongest_first(_shared_findings(paths, base, head, renames, old))
    edits = [_allowing_for_faults(edit, test, head) for edit, test in zip(edits, old, strict=True)]
    diff = SuiteDiff(edits, _added(affected, edits), list(observations), affected.not_checked)
    before, after = ({test.ref: test.evaluation for test in side} for side in (old, new))
    return diff._replace(before=before, after=after, mocking=newly_mocking(old, new, renames)), old + new


def _pair_by_name(old: list[EvaluatedTest], new: list[EvaluatedTest]) -> None:
    """Pairs old and new tests by path and name, then moved or renamed ones by name or assertions."""
    keys: list[Callable[[EvaluatedTest], Hashable]] = [
        lambda test: (test.ref.path, test.ref.name, _content(test)),
        lambda test: (test.ref.path, test.ref.name),
        lambda test: (test.ref.name[-1:], _content(test)),
        _content,
        lambda test: (test.ref.name, test.module.language.name),
        lambda test: (test.ref.path, test.ref.name[-1:]),
    ]
    for key in keys:
        waiting: dict[Hashable, list[EvaluatedTest]] = {}
        for test in reversed(new):
            if test.partner is None:
                waiting.setdefault(key(test), []).append(test)
        for test in old:
            if test.partner is None and (candidates := waiting.get(key(test))):
                test.partner = candidates.pop()
                test.partner.partner = test


def _content(test: EvaluatedTest) -> int:
    return hash(tuple((assertion.claim.key, assertion.history.key) for assertion in test.evaluation.assertions))


def _shared_findings(
    paths: list[str], base: Suite, head: Suite, renames: Renames, tests: list[EvaluatedTest]
) -> Iterator[Observation]:
    mocked = {target: site for test in tests for target, site in test.evaluation.mocks.items()}
    for path in paths:
        old, new = base.module(path), head.module(path)
        if old and new:
            yield from assertions_shadowed(old, new)
        if new and new.is_test:
            yield from shared_setup_changed(old, new, base, head, renames, mocked)


def _unclear(test: EvaluatedTest, why: str) -> CaseEdit:
    found = Observation("test-rewritten", test.ref.path, test.ref.line, f"{test.label} {why}")
    return CaseEdit(test.ref, (test.partner.ref,) if test.partner else (), "unclear", (found,))


def _allowing_for_faults(edit: CaseEdit, test: EvaluatedTest, head: Suite) -> CaseEdit:
    """Lowers the result to "unclear" if the new file could not be read in full."""
    module = head.modules.get(test.ref.path)
    is_faulty = test.ref.path in head.unreadable or (module is not None and module.source.fault is not None)
    if is_faulty and (edit.state == "removed" or any(found.is_proved for found in edit.observations)):
        return _unclear(test, "changed in a file that could not be read in full")
    return edit


def _added(affected: Affected, edits: list[CaseEdit]) -> list[CaseRef]:
    successors = {ref for edit in edits for ref in edit.new}
    fresh = [reference(located) for place, located in affected.new.items() if place not in affected.old]
    return [ref for ref in fresh if ref not in successors]
