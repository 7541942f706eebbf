"""The canary probe: a test must fail when its expected value is made slightly wrong."""

from __future__ import annotations

from functools import cache
from itertools import islice

from truegreen.core.text import clip
from truegreen.judge.observations import Observation
from truegreen.judge.probes.clones import Variant
from truegreen.judge.probes.vary import slightly_off
from truegreen.judge.signals.examples import MOST_STEPS, Example
from truegreen.judge.signals.names import NAMES
from truegreen.languages.signal_names import name_set
from truegreen.languages.tree import Node, is_literal, last_name, number, pattern_names, positional, walk


def variant(example: Example, *, suspicious: bool) -> Variant | None:
    """The test with a wrong expected value. Unless the source is `suspicious`, one that no correct code passes."""
    assertion, claim = example.assertion, example.assertion.claim
    if claim.relation not in ("equal", "same", "loose", "close") or any(g.kind != "loop" for g in assertion.conditions):
        return None
    fed_in = {(node.source.path, node.start) for node in example.inputs}
    leaves = [node for node in example.expected if (node.source.path, node.start) not in fed_in]
    leaves = [node for node in leaves if node.value != "zero" and node.text != "..."]
    leaves = _not_handed_over(leaves, example)
    if not leaves or not (suspicious or _is_plain_literal(claim.expected)):
        return None
    margin = _margin(claim.detail, leaves[-1]) if claim.relation == "close" else None
    if claim.relation == "close" and margin is None:
        return None
    in_file = [node for node in leaves if node.source is not claim.expected.source and node.text == node.value]
    edit = next(filter(None, (slightly_off(leaf, margin) for leaf in in_file[-1:] or leaves[::-1])), None)
    return edit and Variant(example, (edit,))


def _not_handed_over(leaves: list[Node], example: Example) -> list[Node]:
    """The expected values, but for those in a variable that the test may also give the source, as a fake's result."""
    assertion, module, func = example.assertion, example.module, example.case.func

    @cache
    def is_row_shared() -> bool:
        given = walk(assertion.claim.subject, *islice(assertion.history, MOST_STEPS))
        return not _names(*(node for node in given if node.kind == "func")).isdisjoint(_names(assertion.site))

    @cache
    def assignments(scope: Node) -> list[Node]:
        return [node for node in walk(scope) if node.kind == "assign"]

    @cache
    def is_used_again(scope: Node, *assigned: Node) -> bool:
        names = {name for node in assigned for name in pattern_names(node.target)}
        uses = (node for node in walk(scope) if node.kind == "name" and node.value in names)
        return sum(not any(_holds(place, use) for place in assigned) for use in uses) > 1

    def is_shared(leaf: Node) -> bool:
        if leaf.source is not module.source or _holds(assertion.site, leaf) or _holds(assertion.entry, leaf):
            return False
        if _holds(assertion.row, leaf):
            return is_row_shared()
        scope = func if _holds(func, leaf) else module.root
        return is_used_again(scope, *(node for node in assignments(scope) if _holds(node, leaf)))

    return [leaf for leaf in leaves if not is_shared(leaf)]


def _holds(outer: Node, inner: Node) -> bool:
    return bool(outer) and outer.source is inner.source and outer.start <= inner.start and inner.end <= outer.end


def _names(*roots: Node) -> set[str]:
    return {node.value for node in walk(*roots) if node.kind == "name"}


def is_conclusive(variant: Variant) -> bool:
    """Whether the edited value is sure to be one that the test compares with."""
    assertion, failure, (edit,) = variant.example.assertion, variant.example.failure, variant.edits
    is_direct = assertion.site is assertion.entry and not assertion.conditions
    is_quoted = failure is not None and edit.node.value[:20] in f"{failure.id} {failure.message}"
    failed_there = failure is not None and failure.mismatch and (is_quoted or not assertion.row)
    return _is_plain_literal(assertion.claim.expected) and (is_direct or failed_there)


def explanation(variant: Variant) -> str:
    (edit,) = variant.edits
    wrong, right = clip(edit.text, 50), clip(edit.node.text, 50)
    return f"{variant.example.title} still passes when it expects {wrong} in place of {right}"


def observation(passing: Variant) -> Observation:
    """Report a canary that passes, when no signal in the source explains that."""
    site, assertion = passing.edits[0].node, passing.example.assertion
    message = f"{explanation(passing)}, so it does not check the result"
    evidence = clip(assertion.site.text, 200)
    return Observation("rigged-equality", site.source.path, site.line, message, evidence, "proved")


def _is_plain_literal(expected: Node) -> bool:
    """True for a literal, also inside a wrapper that marks it as present or successful."""
    is_wrapped = expected.kind == "call" and last_name(expected) in name_set(NAMES.success_wrappers)
    return all(map(_is_plain_literal, positional(expected))) if is_wrapped else is_literal(expected)


def _margin(tolerance: Node, leaf: Node) -> float | None:
    """A distance that is safely outside the tolerance."""
    value, bounds = number(leaf), [number(bound) if bound else 0 for bound in tolerance.kids]
    if value is None or len(bounds) != 2 or bounds[0] is None or bounds[1] is None:
        return None
    margin = max(4 * bounds[0], 4 * bounds[1] * abs(value), 1e-4 * abs(value))
    return (int(margin) + 1 if isinstance(number(leaf), int) else margin) if margin else None
