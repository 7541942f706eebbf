"""Normalises conditions into claims, so that `assert a == b` and `if a != b { fail }` compare equal."""

from __future__ import annotations

from truegreen.languages.base import Claim
from truegreen.languages.tree import NOTHING, SCALARS, Node, argument, is_literal, last_name, number, positional
from truegreen.languages.tree import receiver as receiver_of

_RELATIONS = {"==": "equal", "is": "same", "~=": "loose", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_NEGATED = {"!=": "==", "is not": "is", "!~=": "~=", "not in": "in"}
_BOOLEAN = frozenset({*_RELATIONS, *_NEGATED, "in", "not"})
_OPPOSITES = {"truthy": "falsy", "falsy": "truthy", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_EQUALITIES = frozenset({"equal", "same", "loose"})
_EQUAL_CALLS = frozenset({"DeepEqual", "Equal", "equals", "isDeepStrictEqual"})
_CONTAINS_CALLS = frozenset({"Contains", "contains", "includes"})


def negated(claim: Claim) -> Claim:
    relation = claim.relation
    opposite = relation[4:] if relation.startswith("not ") else _OPPOSITES.get(relation, f"not {relation}")
    return claim._replace(relation=opposite)


def negation(condition: Node) -> Node:
    if condition.kind == "op" and condition.value == "not":
        return condition.operand
    for negative, positive in _NEGATED.items():
        if condition.kind == "op" and condition.value in (negative, positive):
            return condition.like("op", positive if condition.value == negative else negative, *condition.kids)
    return condition.like("op", "not", condition)


def tolerance(at: Node, absolute: Node | float = NOTHING, relative: Node | float = NOTHING) -> Node:
    bounds = [bound if isinstance(bound, Node) else at.like("num", repr(bound)) for bound in (absolute, relative)]
    return at.like("tolerance", "", *bounds)


def decimal_places(at: Node, places: Node, default: int) -> Node:
    """The tolerance of agreeing to so many places."""
    count = number(places) if places else default
    return tolerance(at, places if count is None or abs(count) > 300 else 0.5 * 10.0**-count)


def length(subject: Node) -> Node:
    return subject.like("call", "", subject.like("name", "len"), subject)


def related(relation: str, subject: Node, expected: Node = NOTHING, detail: Node = NOTHING) -> list[Claim]:
    """Claims in normal form: the literal side is the expected one, and tuples are compared item by item."""
    if relation in ("truthy", "falsy"):
        return claims_of(subject, relation == "truthy")
    plain = relation.removeprefix("not ")
    if plain in _EQUALITIES or plain in _MIRRORED or plain == "close":
        if (is_literal(subject) and not is_literal(expected)) or last_name(subject) == "approx":
            subject, expected, relation = expected, subject, _MIRRORED.get(relation, relation)
        if plain == "same" and expected.kind in SCALARS:
            relation = relation.replace("same", "equal")
    if relation == "equal" and expected.kind == "call" and last_name(expected) == "approx":
        absolute, relative = argument(expected, 2, "abs"), argument(expected, 1, "rel")
        bounds = tolerance(expected, absolute or 1e-12, relative or (0.0 if absolute else 1e-6))
        return [Claim("close", subject, argument(expected, 0, "expected"), bounds)]
    if (
        relation in ("equal", "loose")
        and expected.value in ("true", "false", "zero")
        and _is_boolean(subject, expected)
    ):
        return claims_of(subject, expected.value == "true")
    if relation == "equal" and expected.kind == "str" and last_name(subject) == "Diff" and len(subject.arguments) == 2:
        return related("equal", subject.arguments[1], subject.arguments[0])
    if relation in _EQUALITIES and _side_by_side(subject, expected):
        return [claim for pair in zip(subject.kids, expected.kids, strict=True) for claim in related(relation, *pair)]
    return [_as_closeness(Claim(relation, subject, expected, detail))]


def _is_boolean(subject: Node, expected: Node) -> bool:
    is_comparison = subject.kind == "op" and subject.value in _BOOLEAN
    return expected.kind == "const" and (is_comparison or _predicate(subject) is not None)


def _side_by_side(subject: Node, expected: Node) -> bool:
    both_lists = subject.kind == expected.kind == "list" and subject.value == expected.value != "set"
    fixed = all(item.kind != "spread" for item in subject.kids + expected.kids)
    return both_lists and fixed and len(subject.kids) == len(expected.kids) and not is_literal(subject)


def _as_closeness(claim: Claim) -> Claim:
    """`abs(a - b) < t` says that a is close to b, and `abs(a) < t` that it is close to 0."""
    if claim.relation in ("<", "<=") and claim.subject.kind == "call" and last_name(claim.subject).lower() == "abs":
        gap = argument(claim.subject, 0) or receiver_of(claim.subject)
        if gap.kind == "op" and gap.value == "-" and len(gap.kids) == 2:
            subject, expected = gap.left, gap.right
        elif gap.kind == "op" and gap.value == "+" and len(gap.kids) == 2 and gap.right.kind == "num":
            subject, expected = gap.left, gap.right.like("num", f"-{gap.right.value}".removeprefix("--"))
        else:
            subject, expected = gap, gap.like("num", "0")
        return related("close", subject, expected, tolerance(claim.expected, claim.expected))[0]
    return claim


def claims_of(condition: Node, holds: bool = True) -> list[Claim]:
    """The claims that follow from a condition being true, or false."""
    operator = condition.value if condition.kind == "op" else ""
    if operator == "not":
        return claims_of(condition.operand, not holds)
    if operator == ("and" if holds else "or"):
        return [claim for part in condition.kids for claim in claims_of(part, holds)]
    if operator in _NEGATED:
        operator, holds = _NEGATED[operator], not holds
    if operator == "in":
        claim = Claim("contains", condition.right, condition.left)
        if is_literal(condition.right) and not is_literal(condition.left):
            claim = Claim("one of", *condition.kids)
    elif operator in _RELATIONS and len(condition.kids) == 2:
        claim = Claim(_RELATIONS[operator], *condition.kids)
    elif (predicate := _predicate(condition)) is not None:
        claim = predicate
    else:
        return [Claim("truthy" if holds else "falsy", condition)]
    return related(*(claim if holds else negated(claim)))


def _predicate(call: Node) -> Claim | None:
    """Library functions that stand for a relation."""
    name, operands = last_name(call), positional(call)
    if name in ("is_ok", "is_err", "is_some", "is_none") and not operands:
        return Claim("instance of", receiver_of(call), call.like("name", name[3:].title()))
    if len(operands) == 1 and (owner := receiver_of(call)):
        operands = [owner, *operands]
    if len(operands) != 2:
        return None
    if name == "isclose":
        bounds = tolerance(
            call, argument(call, None, "abs_tol", "atol"), argument(call, None, "rel_tol", "rtol") or 1e-9
        )
        return Claim("close", operands[0], operands[1], bounds)
    if name == "test" and operands[0].kind == "regex":
        return Claim("matches", operands[1], operands[0])
    if name == "isinstance":
        return Claim("instance of", *operands)
    if name in _CONTAINS_CALLS:
        return Claim("contains", *operands)
    return Claim("equal", *operands) if name in _EQUAL_CALLS else None


def raised_by(thunk: Node) -> Node:
    """What an evaluated callback does, as the subject of `raises`."""
    return thunk.kids[0] if thunk.kind == "thunk" and len(thunk.kids) == 1 else thunk


def other_matcher(name: str, subject: Node, rest: list[Node]) -> list[Claim]:
    """The claim of an unknown matcher. Only the same matcher counts as equally strong."""
    if rest and is_literal(subject) and not is_literal(rest[0]):
        is_symmetric = len(rest) == 1 and "eq" in name.lower()
        name, subject, rest = name if is_symmetric else f"{name} (operands reversed)", rest[0], [subject, *rest[1:]]
    expected = NOTHING if not rest else rest[0] if len(rest) == 1 else subject.like("list", "tuple", *rest)
    return [Claim(name, subject, expected)]
