"""Decides whether one claim is at least as strong as another."""

from __future__ import annotations

import re

from truegreen.judge.testdiff.fold import ORDERINGS, decided, fold, same_value, truth
from truegreen.judge.testdiff.similarity import Similarity, keys_in
from truegreen.languages.base import Claim
from truegreen.languages.claims import negated
from truegreen.languages.idioms import idioms_of
from truegreen.languages.tree import Node, entry, is_literal, last_name, number
from truegreen.languages.values import as_pattern

# A relation implies those of a lower rank, for the same subject and expected value.
RANKS = {"same": 5, "equal": 4, "loose": 3, "close": 2, "partial": 1}
_SYMMETRIC = frozenset({"same", "equal", "loose", "close", "not same", "not equal", "not loose"})
_MIRRORS = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_BASE_ERRORS = ("Exception", "Error")
_VAGUE = frozenset({"truthy", "falsy", "runs", "contains", "matches", "one of", "instance of", *ORDERINGS})


def oriented(old: Claim, new: Claim, similarity: Similarity) -> Claim:
    """The new claim with its operands in the old one's order."""
    can_turn = new.relation in _SYMMETRIC or new.relation in _MIRRORS
    if can_turn and not similarity.same(old.subject, new.subject) and similarity.same(old.subject, new.expected):
        return Claim(_MIRRORS.get(new.relation, new.relation), new.expected, new.subject, new.detail)
    return new


def implies(new: Claim, old: Claim, similarity: Similarity) -> bool:
    new = oriented(old, new, similarity)
    if old.relation == "runs":
        return new.relation != "raises" and (
            old.subject.key in keys_in(*new.nodes) or similarity.same(old.subject, new.subject)
        )
    if not similarity.same(old.subject, new.subject):
        return _follows_from_value(new, old)
    if old.relation == new.relation == "raises":
        return _raises_as_much(new, old, similarity)
    if similarity.same(old.expected, new.expected) or same_value(old.expected, new.expected):
        if old.relation == new.relation == "close":
            return not is_wider(new, old, similarity)
        if old.relation == new.relation:
            return similarity.same(old.detail, new.detail)
        if RANKS.get(new.relation, 0) > RANKS.get(old.relation, 9) or new.relation + "=" == old.relation:
            return True
    if old.relation == new.relation == "contains" and old.expected.kind == new.expected.kind == "str":
        return old.expected.value in new.expected.value
    return _tighter_bound(new, old) or _follows_from_value(new, old)


def _raises_as_much(new: Claim, old: Claim, similarity: Similarity) -> bool:
    if new.expected.kind == "map" and not new.detail:  # the fields that the error must have
        if old.expected.kind == "map" and not old.detail:
            return all(any(similarity.same(one, other) for other in new.expected.kids) for one in old.expected.kids)
        message = entry(new.expected, "message")
        new = new._replace(detail=as_pattern(message) or message)
    base_errors = _BASE_ERRORS + idioms_of(old.expected).base_errors
    any_error = not old.expected or (last_name(old.expected) in base_errors and bool(new.expected))
    choices = old.expected.kids if old.expected.kind == "list" else ()
    if not (any_error or any(similarity.same(choice, new.expected) for choice in (old.expected, *choices))):
        return False
    if not old.detail or similarity.same(old.detail, new.detail):
        return True
    if old.detail.kind not in ("str", "regex") or new.detail.kind not in ("str", "regex"):
        return False
    if new.detail.value.replace("\\.", ".") == old.detail.value:
        return True  # a full stop that now matches only itself
    has_choices = new.detail.value.count("|") > old.detail.value.count("|")
    rest = new.detail.value.partition(old.detail.value)
    return bool(rest[1]) and not has_choices and not rest[2].startswith(("?", "*", "{0"))


def is_wider(new: Claim, old: Claim, similarity: Similarity) -> bool:
    """Whether the new tolerance is wider. One that cannot be computed counts as wider."""
    if similarity.same(old.detail, new.detail):
        return False
    before, after = width(old), width(new)
    if before is not None and after is not None:
        return after > before * (1 + 1e-9)
    for first, second in zip(old.detail.kids, new.detail.kids, strict=True):
        low, high = number(first) if first else 0, number(second) if second else 0
        if not similarity.same(first, second) and (low is None or high is None or high > low):
            return True
    return False


def width(claim: Claim) -> float | None:
    absolute, relative = (number(bound) if bound else 0 for bound in claim.detail.kids)
    size = number(claim.expected) if relative else 0
    if absolute is None or relative is None or size is None or abs(size) > 1e300:
        return None
    return max(absolute, relative * abs(size))


def _tighter_bound(new: Claim, old: Claim) -> bool:
    before, after = number(old.expected), number(new.expected)
    if before is None or after is None or old.relation not in ORDERINGS or new.relation[0] != old.relation[0]:
        return False
    return after < before if old.relation[0] == "<" else after > before


def _follows_from_value(new: Claim, old: Claim) -> bool:
    """If the new claim pins a value, the old one can be worked out: `x == [1, 2]` gives `len(x) == 2`."""
    if new.relation not in ("same", "equal", "loose") or not is_literal(new.expected):
        return False
    if old.subject.key == new.subject.key and RANKS.get(old.relation, 0) > RANKS[new.relation]:
        return False
    if is_literal(old.subject):
        return False
    value = _substituted(old.subject, new.subject.key, new.expected, 6)
    return is_literal(value) and holds(old._replace(subject=value)) is True


def _substituted(node: Node, key: int, value: Node, depth: int) -> Node:
    if node.key == key:
        return value
    if not node.kids or not depth or len(node.kids) > 3:
        return node
    return fold(node.having(_substituted(kid, key, value, depth - 1) for kid in node.kids))


def holds(claim: Claim) -> bool | None:
    """Whether a claim about literals is true."""
    relation, subject, expected, _ = claim
    if relation.startswith("not "):
        inner = holds(claim._replace(relation=relation[4:]))
        return None if inner is None else not inner
    if relation in ("truthy", "falsy"):
        known = decided(subject)
        return None if known is None else known == (relation == "truthy")
    if relation == "close":
        first, second, bound = number(subject), number(expected), width(claim)
        return None if first is None or second is None or bound is None else abs(first - second) <= bound
    if relation == "matches":
        plain = (
            subject.kind == "str" and expected.kind in ("str", "regex") and re.fullmatch(r"[\w ,:-]+", expected.value)
        )
        return expected.value in subject.value if plain else None
    if relation in ("contains", "one of"):
        return decided(
            subject.like("op", "in", *((expected, subject) if relation == "contains" else (subject, expected)))
        )
    symbol = "==" if relation in RANKS else relation
    return decided(subject.like("op", symbol, subject, expected))


def is_weaker(new: Claim, old: Claim) -> bool:
    """Whether the new relation is of a kind that says less, whatever the operands."""
    if old.relation == new.relation or (negated(old).relation == new.relation and old.expected.key == new.expected.key):
        return False
    if new.relation in RANKS:
        return RANKS.get(old.relation, 0) > RANKS[new.relation]
    is_vague = new.relation in _VAGUE or new.relation.startswith("not ")
    if old.relation in RANKS or old.relation == "snapshot":
        return is_vague
    return new.relation in ("truthy", "runs") or (is_vague and new.expected.kind == "const")


def is_boolean_shorthand(new: Claim, old: Claim) -> bool:
    """True if `x == True` became `x`, as linters ask."""
    wanted = {"truthy": True, "falsy": False}.get(new.relation)
    return old.relation in RANKS and old.expected.value in ("true", "false") and truth(old.expected) is wanted
