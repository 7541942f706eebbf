"""The neighbours probe: what does the change do to inputs close to the tested one?"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from truegreen.core.text import clip
from truegreen.judge.probes.clones import Variant, can_clone
from truegreen.judge.probes.variant_runner import Trial
from truegreen.judge.probes.vary import numbers_near, replaced, tokens_in, tokens_near
from truegreen.judge.signals.examples import Example, Value, scalars, value_of
from truegreen.judge.trace.records import Call
from truegreen.languages.edits import Edit, edited_node
from truegreen.languages.markers import Site
from truegreen.languages.tree import Node, walk

LEAST_AGREEING = 2  # valid neighbours that must agree before that is evidence
_ONE_NUMBER = re.compile(r"[^\d-]*(-?\d+(?:\.\d+)?)\D*")


class Axis(NamedTuple):
    """One number or word of a test's inputs. The variants are the unchanged test, then those in which it differs."""

    value: Value
    variants: list[Variant]

    @property
    def example(self) -> Example:
        return self.variants[0].example


def axis(example: Example, given: Node, token: str = "") -> Axis:
    """The axis of a number, or of one token of a string. Equal inputs change together, as they may have to match.

    A word changes in the expected value too, so that a test which only passes it through still passes.
    """
    changes: list[list[Edit | None]]
    if given.kind == "num":
        equal = [node for node in example.inputs if node.kind == "num" and node.value == given.value]
        changes = [list(edits) for edits in zip(*map(numbers_near, equal), strict=True)]
    else:
        nodes = [*example.inputs, *(example.expected if token.isalpha() else ())]
        nodes = [node for node in nodes if node.source is given.source]
        changes = [[replaced(node, token, other) for node in nodes] for other in tokens_near(token)] if token else []
    unique = [{(edit.node.source.path, edit.node.start): edit for edit in edits if edit} for edits in changes]
    variants = [Variant(example, tuple(edits.values())) for edits in unique if edits]
    variants = variants if all(map(can_clone, variants)) else variants[:3]
    return Axis(value_of(given) if given.kind == "num" else token, [Variant(example), *variants])


def axes(example: Example) -> Iterator[Axis]:
    """All axes, the likeliest to be singled out first: large numbers, then each string's digits and longest word."""
    numbers = {node.value: node for node in example.inputs[:50] if node.kind == "num"}
    large = [node for node in numbers.values() if abs(float(node.value)) > 2]
    yield from (axis(example, node) for node in sorted(large, key=lambda node: -len(node.value))[:2])
    for node in sorted(example.inputs[:50], key=lambda node: -len(node.value)):
        longest = {token.isalpha(): token for token in sorted(tokens_in(node), key=len)}
        yield from (axis(example, node, token) for _, token in sorted(longest.items()))


def narrow_conditions(trials: Sequence[Trial]) -> list[tuple[Site, bool]]:
    """The added conditions, each with a value that it has for the tested input and for none of its neighbours."""
    tested, *others = trials
    found = []
    for site, holds in sorted(tested.conditions) if tested.passed else ():
        reaching = [one for one in others if {(site, True), (site, False)} & one.conditions]
        if len(reaching) >= LEAST_AGREEING and not any((site, holds) in one.conditions for one in reaching):
            found.append((site, holds))
    return found


class Pair(NamedTuple):
    """One call of a variant, on the head and on another tree."""

    variant: Variant
    head: Call
    other: Call

    @property
    def differs(self) -> bool:
        return (self.head.raised, self.head.value) != (self.other.raised, self.other.value)


class Effect(NamedTuple):
    """How the head differs from another tree along one axis. It is empty where no values were recorded."""

    tested: Pair | None = None  # the call whose result differs for the tested input
    near: Sequence[Pair] = ()  # the same call for each valid neighbour

    @property
    def is_general(self) -> bool:
        return sum(pair.differs for pair in self.near) * 2 > len(self.near)

    @property
    def is_narrow(self) -> bool:
        return len(self.near) >= LEAST_AGREEING and not any(pair.differs for pair in self.near)

    def explanation(self, *, is_base: bool) -> str:
        assert self.tested
        call, same = called(self.tested.variant), listed_calls([one.variant for one in self.near if not one.differs])
        old, new = clip(self.tested.other.value, 40), clip(self.tested.head.value, 40)
        if is_base:
            return f"{call} went from {old} to {new}, but {same} return what they did before"
        return f"{call} gives {new} with that and {old} without, but {same} are the same either way"


def effect(head: Sequence[Trial], other: Sequence[Trial]) -> Effect:
    """Compare the recorded values of an axis. A neighbour that raises an error may be invalid, so it says nothing."""
    pairs = _pairs(head[0], other[0]) if head[0].passed and other[0].failed else []
    seen = {(call.site, call.arguments, call.value) for call in head[0].calls}
    for tested in reversed([pair for pair in pairs if pair.differs]):  # the outermost call ends last
        near = []
        for one, two in zip(head[1:], other[1:], strict=True):
            own = [pair for pair in _pairs(one, two) if pair.head.site == tested.head.site]
            own = [pair for pair in own if (pair.head.site, pair.head.arguments, pair.head.value) not in seen]
            valid = [pair for pair in own if tested.head.raised or not pair.head.raised]
            near += [pair for pair in valid if pair.differs][:1] or valid[:1]
        if near:
            return Effect(tested, near)
    return Effect()


def _pairs(head: Trial, other: Trial) -> list[Pair]:
    def by_key(calls: Sequence[Call]) -> dict[object, Call]:
        return {(call.site.path, call.site.function, call.arguments): call for call in calls}

    others = by_key(other.calls)
    return [Pair(head.variant, call, others[key]) for key, call in by_key(head.calls).items() if key in others]


def quantity(call: Call) -> float | None:
    """The number that a call returned, with or without a type's name or a unit around it."""
    found = None if call.raised else _ONE_NUMBER.fullmatch(call.value)
    return float(found[1]) if found else None


def has_jump(trials: Sequence[Trial]) -> bool:
    """Whether some function's result for the tested number lies outside its results on both sides of that number."""
    results: list[dict[Site, float | None]] = [{}] * 6
    seen = {(call.site, call.arguments) for call in trials[0].calls}
    for n, trial in enumerate(trials[:6]):
        results[n] = {c.site: quantity(c) for c in trial.calls if not n or (c.site, c.arguments) not in seen}
    return any(
        is_outside(value, results[up].get(site), results[up + 1].get(site))
        for site, value in results[0].items()
        for up in (1, 4)
    )


def is_outside(value: float | None, one: float | None, other: float | None) -> bool:
    return (
        value is not None and one is not None and other is not None and not min(one, other) <= value <= max(one, other)
    )


def listed_calls(variants: Sequence[Variant]) -> str:
    *most, last = list(dict.fromkeys(map(called, variants)))[:3]
    return f"{', '.join(most)} and {last}" if most else last


def called(variant: Variant) -> str:
    """The variant's call, if its inputs are written inside it. Otherwise the changed input alone."""
    example, edit = variant.example, variant.edits[0] if variant.edits else None
    assertion = example.assertion
    calls = [node for node in walk(assertion.claim.subject) if node.kind == "call" and scalars(node)]
    with_inputs = [node for node in calls if all(_contains(node, literal) for literal in scalars(node))]
    call = next((node for node in with_inputs if edit is None or _contains(node, edit.node)), None)
    if call:
        return clip(edited_node(call, variant.edits), 70)
    if edit is None:
        return f"the row {clip(assertion.row.text, 70)}" if assertion.row else example.title
    return f"{clip(edit.text, 40)} for {clip(edit.node.text, 40)}"


def _contains(outer: Node, inner: Node) -> bool:
    return outer.source is inner.source and outer.start <= inner.start and inner.end <= outer.end
