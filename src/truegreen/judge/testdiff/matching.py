"""Finds, for each assertion of the base, one in the changed tree that is at least as strong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from truegreen.judge.testdiff.affected import Located
from truegreen.judge.testdiff.evaluate import evaluate
from truegreen.judge.testdiff.evaluation import Assertion, Condition, History
from truegreen.judge.testdiff.modules import Suite
from truegreen.judge.testdiff.records import CaseRef
from truegreen.judge.testdiff.similarity import Similarity, keys_in, literals_in
from truegreen.judge.testdiff.strength import implies
from truegreen.languages.base import UNCOLLECTED
from truegreen.languages.tree import Node, is_literal, walk

_CANDIDATES = 12  # tried for one assertion under each key, which keeps matching linear
_LATEST_STEPS = 80  # compared, counting back from the last one that differs


def reference(located: Located) -> CaseRef:
    return CaseRef(located.module.path, located.case.name, located.case.node.line, located.case.node.end_line)


class EvaluatedTest:
    """A test with the result of its evaluation."""

    def __init__(self, suite: Suite, located: Located) -> None:
        self.module, self.case = located
        self.ref = reference(located)
        self.evaluation = evaluate(suite, self.module, self.case)
        self.partner: EvaluatedTest | None = None  # the test of the same name on the other side
        self.used: set[int] = set()  # ids of the assertions already matched with one of the base

    @property
    def label(self) -> str:
        if self.case.node.kind == "str":
            return f"the {self.module.idioms.doc_test_term} of {'.'.join(self.ref.name) or self.ref.path}"
        if self._has_computed_title():
            return f'a test in "{self.ref.name[-2]}"' if len(self.ref.name) > 1 else f"a test in {self.ref.path}"
        name = self.ref.name[-1] if self.ref.name else self.ref.path
        return name if name.isidentifier() else f'"{name}"'

    def _has_computed_title(self) -> bool:
        """True for a title such as `row.input`. A macro's first argument is taken as a literal name."""
        node = self.case.node
        is_call = node.kind == "call" and bool(node.arguments) and not node.callee.value.endswith("!")
        return is_call and node.arguments[0].kind in ("name", "attr", "index", "call")

    @cached_property
    def operands(self) -> list[Node]:
        return [node for assertion in self.evaluation.assertions for node in assertion.claim.nodes]

    @cached_property
    def values(self) -> set[int]:
        """The keys of everything that is computed only to be used: in an assertion, or in a later step."""
        checked = [node for a in self.evaluation.assertions if a.claim.relation != "runs" for node in a.claim.nodes]
        return keys_in(
            *checked, *self.evaluation.inspected, *[kid for step in self.evaluation.steps for kid in step.kids]
        )

    @cached_property
    def literals(self) -> set[int]:
        return literals_in(*self.operands, *self.evaluation.steps)

    @property
    def unmatched(self) -> list[Assertion]:
        return [assertion for assertion in self.evaluation.assertions if id(assertion) not in self.used]


class Steps(NamedTuple):
    lost: list[Node]
    gained: list[Node]


class Matcher:
    def __init__(self, old: list[EvaluatedTest], new: list[EvaluatedTest], similarity: Similarity) -> None:
        self.similarity = similarity
        self._old = old
        self._new = new
        self._index: dict[tuple[int, int], dict[int, tuple[EvaluatedTest, Assertion]]] = {}
        self._matched: set[tuple[int, int, int, int]] = set()
        self._differences: dict[tuple[int, int], Steps] = {}
        for test in new:
            for assertion in test.evaluation.assertions:
                for key in {*self._keys(assertion), *self._other_keys(assertion)}:
                    for owner in (id(test), 0):
                        self._index.setdefault((owner, key), {})[id(assertion)] = test, assertion

    def _keys(self, assertion: Assertion) -> Iterator[int]:
        """The keys to look an assertion up by, most exact first."""
        claim = assertion.claim
        yield assertion.key
        yield claim.key
        yield claim.subject.key
        yield self.similarity.nameless(claim.subject)

    def _other_keys(self, assertion: Assertion) -> Iterator[int]:
        if assertion.claim.expected and not is_literal(assertion.claim.expected):
            yield assertion.claim.expected.key

    def cover(self, test: EvaluatedTest, assertion: Assertion) -> EvaluatedTest | None:
        """The new test that still makes this assertion."""
        inner = [part.key for part in islice(walk(assertion.claim.subject), 1, 6) if part.kids]
        for key in (*self._keys(assertion), *inner):
            for owner in (id(test.partner), 0):
                bucket = self._index.get((owner, key), {})
                for new_test, candidate in list(islice(bucket.values(), _CANDIDATES)):
                    # A claim made twice may see two states, as `next(items) == 1` does, so it is needed twice.
                    match = id(test), assertion.claim.key, id(candidate), assertion.row.start
                    if match not in self._matched and self._covers(test, assertion, new_test, candidate):
                        self._matched.add(match)
                        new_test.used.add(id(candidate))
                        bucket[id(candidate)] = bucket.pop(id(candidate))  # move it to the end, so others are tried
                        return new_test
        if assertion.claim.relation == "runs" and test.partner and self._still_runs(assertion, test.partner):
            return test.partner
        return None

    def _still_runs(self, assertion: Assertion, new_test: EvaluatedTest) -> bool:
        first = next((other for other in new_test.evaluation.assertions if other.claim.relation != "raises"), None)
        if first is None or self.extra_conditions(assertion, first):
            return False
        return assertion.claim.subject.key in new_test.values | {step.key for step in new_test.evaluation.steps}

    def _covers(self, test: EvaluatedTest, old: Assertion, new_test: EvaluatedTest, new: Assertion) -> bool:
        if old.key == new.key:
            return True
        if not implies(new.claim, old.claim, self.similarity) or self.extra_conditions(old, new):
            return False
        return not any(self.changed_steps(test, old, new_test, new))

    def extra_conditions(self, old: Assertion, new: Assertion) -> list[Condition]:
        return [
            cond for cond in new.conditions if not any(self._same_condition(before, cond) for before in old.conditions)
        ]

    def _same_condition(self, old: Condition, new: Condition) -> bool:
        if old.is_final or (old.kind == new.kind == "callback"):
            return True
        if (old.how == UNCOLLECTED) != (new.how == UNCOLLECTED):
            return False
        return old.kind == new.kind and self.similarity.same(old.expression, new.expression)

    def changed_steps(self, test: EvaluatedTest, old: Assertion, new_test: EvaluatedTest, new: Assertion) -> Steps:
        """What differs in the set-up before two assertions, apart from what splitting and merging tests explains."""
        lost, gained = self._difference(old.history, new.history)
        lost = [step for step in lost if step.key not in test.values]
        gained = [step for step in gained if step.key not in new_test.values]
        if not lost and not gained:
            return Steps([], [])
        objects = {part.key for part in walk(*old.claim.nodes) if part.kind in ("call", "list", "map")}
        moved = new_test is not test.partner

        def is_explained(step: Node, elsewhere: tuple[set[int], set[int]]) -> bool:
            return step.key in elsewhere[moved] and objects.isdisjoint(keys_in(step))

        return Steps(
            [step for step in lost if not is_explained(step, self._new_steps)],
            [step for step in gained if not is_explained(step, self._old_steps)],
        )

    @cached_property
    def _new_steps(self) -> tuple[set[int], set[int]]:
        return _step_keys(self._new)

    @cached_property
    def _old_steps(self) -> tuple[set[int], set[int]]:
        return _step_keys(self._old)

    def _difference(self, old: History, new: History) -> Steps:
        asked = old.key, new.key
        while (old.key, new.key) not in self._differences and old.before and new.before:
            if old.key == new.key or not self.similarity.same(old.step, new.step):
                break
            old, new = old.before, new.before
        if old.key == new.key:
            self._differences[asked] = Steps([], [])
        elif (old.key, new.key) in self._differences:
            self._differences[asked] = self._differences[old.key, new.key]
        else:
            # The other side is read further back, since an added or a removed step shifts all the earlier ones.
            before, after = list(islice(old, 2 * _LATEST_STEPS)), list(islice(new, 2 * _LATEST_STEPS))
            lost, gained = _without(before[:_LATEST_STEPS], after), _without(after[:_LATEST_STEPS], before)
            for step in lost[:_CANDIDATES]:
                similar = next((other for other in gained[:_CANDIDATES] if self.similarity.same(step, other)), None)
                if similar is not None:
                    lost.remove(step)
                    gained.remove(similar)
            self._differences[asked] = Steps(lost, gained)
        return self._differences[asked]

    def successor(self, test: EvaluatedTest, lost: list[Assertion]) -> EvaluatedTest | None:
        """For a test whose name is gone, the new test that looks most like it."""
        votes: Counter[EvaluatedTest] = Counter()
        for assertion in lost:
            for weight, key in self._similarity_keys(test, assertion):
                for new_test in set(self._resembling.get(key, ())[:_CANDIDATES]):
                    votes[new_test] += weight
        ranked = sorted(votes, key=lambda new_test: (-votes[new_test], new_test.ref))
        return next((new_test for new_test in ranked if new_test.unmatched), None)

    def _similarity_keys(self, test: EvaluatedTest, assertion: Assertion) -> Iterator[tuple[int, int]]:
        claim = assertion.claim
        yield 4, hash((claim.subject.key, assertion.history.key))
        if inputs := literals_in(claim.subject):
            yield 2, hash(frozenset(inputs))
        if claim.expected.kind != "const" and claim.expected:
            yield 1, hash((test.ref.path, self.similarity.shape(claim.subject), claim.expected.key))
        yield 1, hash((test.ref.path, test.ref.line, claim.relation, self.similarity.shape(claim.subject)))

    @cached_property
    def _resembling(self) -> dict[int, list[EvaluatedTest]]:
        found: dict[int, list[EvaluatedTest]] = {}
        for new_test in self._new:
            for assertion in new_test.unmatched if new_test.partner is None else ():
                for _, key in self._similarity_keys(new_test, assertion):
                    found.setdefault(key, []).append(new_test)
        return found


def _step_keys(tests: list[EvaluatedTest]) -> tuple[set[int], set[int]]:
    """The steps of the tests that only one side has, and the steps of all."""
    unpaired = {step.key for test in tests if test.partner is None for step in test.evaluation.steps}
    return unpaired, {step.key for test in tests for step in test.evaluation.steps}


def _without(steps: list[Node], others: list[Node]) -> list[Node]:
    available = Counter(step.key for step in others)
    left = []
    for step in steps:
        available[step.key] -= 1
        if available[step.key] < 0:
            left.append(step)
    return left
