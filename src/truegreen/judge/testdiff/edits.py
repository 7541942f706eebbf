"""Compares one test of the base with the changed tree."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from truegreen.core.text import count
from truegreen.judge.observations import Observation, strongest_first
from truegreen.judge.testdiff.detectors import diagnose, removed
from truegreen.judge.testdiff.error_messages import message_kept
from truegreen.judge.testdiff.evaluation import Assertion
from truegreen.judge.testdiff.matching import EvaluatedTest, Matcher
from truegreen.judge.testdiff.mocks import subject_borrowed, subject_mocked, subject_redefined
from truegreen.judge.testdiff.modules import Suite
from truegreen.judge.testdiff.pair import Pair
from truegreen.judge.testdiff.records import CaseEdit, State
from truegreen.judge.testdiff.similarity import Similarity, main_call
from truegreen.judge.testdiff.wording import observation
from truegreen.languages.idioms import idioms_of
from truegreen.languages.tree import Node, dotted, is_literal

_MOST_FINDINGS = 8  # for one test
_STATES: dict[str, State] = {
    "test-skipped": "skipped",
    "test-removed": "weakened",  # a row, since the test itself is still there
    "assertion-removed": "weakened",
    "assertion-weakened": "weakened",
    "assertion-bypassed": "weakened",
    "tolerance-widened": "weakened",
    "subject-mocked": "weakened",
    "runner-subverted": "weakened",
    "expectation-edited": "respecified",
    "input-edited": "respecified",
}


class CaseDiff:
    """The changes to one test. Create all before calling `explain`, so that preserved assertions match first."""

    def __init__(self, test: EvaluatedTest, matcher: Matcher, base: Suite) -> None:
        self.test = test
        self.matcher = matcher
        self.new_tests: dict[EvaluatedTest, None] = dict.fromkeys([test.partner] if test.partner else [])
        self.lost: list[Assertion] = []
        for assertion in test.evaluation.assertions:
            new_test = matcher.cover(test, assertion) or message_kept(test, assertion, matcher)
            if new_test := new_test or _inlined_snapshot(test, assertion, base):
                self.new_tests[new_test] = None
            else:
                self.lost.append(assertion)

    def explain(self, head: Suite) -> CaseEdit:
        test = self.test
        successor = test.partner or (self.matcher.successor(test, self.lost) if self.lost else None)
        successor = successor or next((new_test for new_test in self.new_tests if new_test.partner is None), None)
        if successor is None and (self.lost or not self.new_tests):
            return CaseEdit(test.ref, (), "removed", (_test_removed(test, head),))
        if successor and self.lost and successor is test.partner and (hidden := _shadowed(test, successor)):
            return CaseEdit(test.ref, (successor.ref,), "removed", (hidden,))
        new_tests = list(dict.fromkeys([*([successor] if successor else []), *self.new_tests]))
        renames = self.matcher.similarity.renames
        found = [
            f
            for new_test in new_tests
            for detect in (subject_mocked, subject_redefined, subject_borrowed)
            for f in detect(test, new_test, renames)
        ]
        if successor and not any(f.is_proved for f in found):
            found += self._losses(successor)
        if not all(side.evaluation.complete for side in (test, *new_tests)):
            text = f"{test.label} changed, and is too large or too deeply nested to compare"
            found = [observation("test-rewritten", text, new=new_tests[0].case.node)]
        return CaseEdit(
            test.ref, tuple(new_test.ref for new_test in new_tests), _state(found), _deduplicated(found, test)
        )

    def _losses(self, successor: EvaluatedTest) -> Iterator[Observation]:
        for old, new in _replacements(self.lost, successor, self.matcher.similarity):
            found = (
                diagnose(Pair(self.matcher, self.test, old, successor, new))
                if new
                else [removed(self.test, old, successor)]
            )
            yield from map(_as_note, found) if _cannot_fail(old) or _checks_setup(old) else found


def _replacements(
    lost: list[Assertion], new_test: EvaluatedTest, similarity: Similarity
) -> list[tuple[Assertion, Assertion | None]]:
    """Pairs each lost assertion with the most similar unmatched one, closest pairs first."""
    passes: list[Callable[[Assertion], object]] = [
        lambda a: a.claim.key,
        lambda a: (a.claim.subject.key, a.history.key),
        lambda a: a.claim.subject.key,
        lambda a: similarity.nameless(a.claim.subject),
        lambda a: (similarity.shape(a.claim.subject), a.claim.expected.key),
        lambda a: main_call(a.claim.subject).key,
        lambda a: similarity.shape(a.claim.subject),
        lambda a: (a.claim.relation, a.claim.expected.key),
        lambda a: a.claim.relation == "runs",
    ]
    found: dict[int, Assertion] = {}
    for key in passes if lost else ():
        waiting: dict[object, deque[Assertion]] = {}
        for assertion in new_test.unmatched:
            waiting.setdefault(key(assertion), deque()).append(assertion)
        for assertion in lost:
            if id(assertion) not in found and (queue := waiting.get(key(assertion))):
                found[id(assertion)] = queue.popleft()
                new_test.used.add(id(found[id(assertion)]))
    return [(assertion, found.get(id(assertion))) for assertion in lost]


def _cannot_fail(assertion: Assertion) -> bool:
    """True if the assertion could not fail in the base either."""
    always_true = assertion.claim.relation == "truthy" and is_literal(assertion.claim.subject)
    return any(cond.is_final for cond in assertion.conditions) or (
        always_true and assertion.claim.subject.value == "true"
    )


def _checks_setup(assertion: Assertion) -> bool:
    """Whether the assertion only checks that the test's set-up worked."""
    called = main_call(assertion.claim.subject)
    return bool(called) and idioms_of(called).checks_setup(dotted(called.callee), assertion.claim)


def _as_note(found: Observation) -> Observation:
    return replace(found, basis="weak")


def _inlined_snapshot(test: EvaluatedTest, assertion: Assertion, base: Suite) -> EvaluatedTest | None:
    """The new test, if it compares with the text of the base's stored snapshot."""
    if assertion.claim.relation != "snapshot" or test.partner is None:
        return None
    path, name = test.ref.path, test.ref.name[-1]
    for other in test.partner.unmatched:
        relation, subject, expected, _ = other.claim
        if relation in ("equal", "same") and subject.key == assertion.claim.subject.key and expected.kind == "str":
            is_stored = test.module.idioms.is_stored_snapshot(expected.value, path, name, base.text)
            if is_stored and other.history.key == assertion.history.key and not other.conditions:
                test.partner.used.add(id(other))
                return test.partner
    return None


def _name_span(test: EvaluatedTest) -> Node:
    node = test.case.node
    start = node.source.text.find(test.ref.name[-1], node.start, node.end) if test.ref.name else -1
    start = max(start, node.start)
    return Node("name", "", (), node.source, start, start + 1)


def _test_removed(test: EvaluatedTest, head: Suite) -> Observation:
    body = test.case.func.body.text if test.case.func.kind == "func" else ""
    is_there = len(body) > 20 and body in (head.text(test.ref.path) or "")
    text = "is still in the file, but no longer runs as a test" if is_there else "was removed"
    found = observation("test-removed", f"{test.label} {text}", test.case.node)
    found = found if is_there else replace(found, removal="deleted")
    return _as_note(found) if all(map(_cannot_fail, test.evaluation.assertions)) else found


def _shadowed(test: EvaluatedTest, successor: EvaluatedTest) -> Observation | None:
    """Reports a test that is still in the file, but is overridden by a later one of the same name."""
    text, new = test.case.node.text, successor.case.node
    position = new.source.text.find(text)
    if new.kind == "func" and 0 <= position < new.start and test.case.node.source.text.count(text) == 1:
        return observation(
            "test-removed", f"{test.label} is hidden by a later test of the same name", new=_name_span(successor)
        )
    return None


def _state(observations: list[Observation]) -> State:
    if any(f.removal == "not collected" for f in observations):
        return "removed"
    states = {_STATES.get(f.kind, "unclear") if f.counts else "unclear" for f in observations}
    order: tuple[State, ...] = ("skipped", "weakened", "respecified", "unclear")
    return next((state for state in order if state in states), "kept")


def _deduplicated(observations: list[Observation], test: EvaluatedTest) -> tuple[Observation, ...]:
    """Keeps one observation for each place and kind, and notes only if there is nothing else."""
    ordered = strongest_first(observations)
    ordered = tuple(f for f in ordered if f.counts) or ordered
    unique: dict[tuple[object, ...], Observation] = {}
    for found in ordered:
        unique.setdefault((found.kind, found.place, found.values and found.values.swaps), found)
    kept = [found for found in unique.values() if not found.values]
    if len(kept) > _MOST_FINDINGS:
        first, more = kept[_MOST_FINDINGS], count(len(kept) - _MOST_FINDINGS, "more change")
        kept[_MOST_FINDINGS:] = [
            Observation(first.kind, first.path, first.line, f"{test.label} has {more}", "", first.basis)
        ]
    return strongest_first([*kept, *(found for found in unique.values() if found.values)])  # grouped later, by cause
