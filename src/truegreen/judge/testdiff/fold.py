"""Constant folding: arithmetic on literals, fields of a row, and the items of a table."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

from truegreen.languages.claims import length, negation
from truegreen.languages.idioms import idioms_of
from truegreen.languages.tree import (
    NOTHING,
    Node,
    dotted,
    entry,
    is_literal,
    last_name,
    number,
    positional,
    receiver,
)
from truegreen.languages.values import entries, items

_ARITHMETIC: dict[str, Callable[[float, float], float]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
ORDERINGS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ON_WHOLE_NUMBERS: dict[str, Callable[[int, int], int]] = {"**": operator.pow, "<<": operator.lshift}
_LONGEST = 100_000


def boolean(at: Node, value: bool) -> Node:
    return at.like("const", "true" if value else "false")


def truth(node: Node) -> bool | None:
    """The truth value of a literal. None if it is not known."""
    if node.kind == "const":
        return node.value == "true"
    if node.kind in ("num", "str"):
        return bool(number(node) if node.kind == "num" else node.value)
    return True if node.kind in ("list", "map") and any(kid.kind != "spread" for kid in node.kids) else None


def same_value(left: Node, right: Node) -> bool | None:
    """Whether two literals are equal."""
    if not (is_literal(left) and is_literal(right)):
        return None
    if "zero" in (left.value, right.value) and "const" in (left.kind, right.kind):
        return not truth(left) and not truth(right)
    return number(left) == number(right) if left.kind == right.kind == "num" else left.key == right.key


def fold(node: Node) -> Node:
    """Simplifies a node whose kids are already folded."""
    rule = _RULES.get(node.kind)
    return rule(node) if rule else node


def _attribute(node: Node) -> Node:
    owner = node.owner
    if owner.kind == "name" and node.value != "length":
        path = f"{owner.value}.{node.value}"
        return node.like("name", idioms_of(node).current_name(path))
    if (owner.kind, owner.value) == ("op", "caught") and node.value in idioms_of(node).error_attributes:
        return node.like("op", "caught", *owner.kids)
    if owner.kind == "map":
        return entry(owner, node.value) or (node.like("const", "zero") if owner.value == "struct" else node)
    if owner.kind == "list" and node.value.isdigit():
        return _index(node.like("index", "", owner, node.like("num", node.value)))
    return _call(length(owner)) if node.value == "length" else node


def _index(node: Node) -> Node:
    owner, index = node.kids
    position = number(index)
    if owner.kind == "list" and isinstance(position, int) and (known := items(owner)):
        return known[position] if -len(known) <= position < len(known) else node
    if owner.kind == "list" and index.value.startswith("slice ") and (known := items(owner)):
        numbers = (value for bound in index.kids if isinstance(value := number(bound), int))
        bounds = [next(numbers, None) if part else None for part in index.value[6:].split(":")]
        if all(isinstance(number(bound), int) for bound in index.kids) and bounds[2:] != [0]:
            return node.like("list", owner.value, *known[slice(*bounds)])
    return (entry(owner, index.value) or node) if index.kind == "str" else node


def _operation(node: Node) -> Node:
    symbol, operands = node.value, node.kids
    if symbol == "not":
        known = truth(operands[0])
        return negation(operands[0]) if known is None else boolean(node, not known)
    if symbol in ("and", "or"):
        deciding = next((part for part in operands if decided(part) is (symbol == "or")), None)
        open_parts = [part for part in operands if decided(part) is None]
        if deciding is not None and (deciding.kind in ("const", "op") or not open_parts or deciding is operands[0]):
            return deciding
        if deciding is None and len(open_parts) < 2 and (not open_parts or open_parts[0] is operands[-1]):
            return operands[-1]
        return node
    if symbol == "values":
        table = operands[0]
        return table.like("list", "", *[pair.kids[-1] for pair in table.kids]) if table.kind == "map" else table
    if symbol == "entries":
        return entries(operands[0]) or node
    return _binary(node, *operands) if len(operands) == 2 else node


def _binary(node: Node, left: Node, right: Node) -> Node:
    symbol, first, second = node.value, number(left), number(right)
    if first is not None and second is not None and symbol in _ARITHMETIC and max(abs(first), abs(second)) < 1e100:
        result = _ARITHMETIC[symbol](first, second)
        return node.like("num", repr(result)) if math.isfinite(result) else node
    if symbol in _ON_WHOLE_NUMBERS and isinstance(first, int) and isinstance(second, int):
        is_small = abs(first) < 1 << 64 and 0 <= second <= 64
        return node.like("num", repr(_ON_WHOLE_NUMBERS[symbol](first, second))) if is_small else node
    if symbol == "+" and left.kind == right.kind == "str" and len(left.value) < _LONGEST:
        return node.like("str", left.value + right.value)
    if symbol == "/" and right.kind == "str" and (left.kind, left.value) == ("op", "/") and left.right.kind == "str":
        return node.having([left.left, right.like("str", f"{left.right.value}/{right.value}"[:_LONGEST])])  # a path
    if symbol == "+" and left.kind == right.kind == "list" and len(left.kids) < _LONGEST:
        return node.like("list", left.value, *left.kids, *right.kids)
    return node


def decided(condition: Node) -> bool | None:
    """As `truth`, and also for comparisons of literals. Those stay unfolded, since an assertion needs both sides."""
    if condition.kind != "op":
        return truth(condition)
    symbol, operands = condition.value, condition.kids
    if symbol == "not":
        inner = decided(operands[0])
        return None if inner is None else not inner
    if symbol in ("and", "or"):
        known = [decided(part) for part in operands]
        return (symbol == "or") if (symbol == "or") in known else None if None in known else symbol == "and"
    return _compared(symbol, *operands) if len(operands) == 2 else None


def _compared(symbol: str, left: Node, right: Node) -> bool | None:
    first, second = number(left), number(right)
    if symbol in ORDERINGS:
        return None if first is None or second is None else ORDERINGS[symbol](first, second)
    if symbol in ("in", "not in") and is_literal(left) and is_literal(right):
        found = (
            left.value in right.value if right.kind == "str" else any(same_value(left, i) for i in items(right) or ())
        )
        return found == (symbol == "in")
    same = same_value(left, right)
    if same is None or symbol not in ("==", "is", "~=", "!=", "is not", "!~="):
        return None
    return same == (symbol in ("==", "is", "~="))


def _collection(node: Node) -> Node:
    kids: list[Node] = []
    for kid in node.kids:
        spliced = kid.kind == "spread" and kid.operand.kind == node.kind and len(kids) < _LONGEST
        kids.extend(kid.operand.kids if spliced else [kid])
    return node.having(kids)


def _template(node: Node) -> Node:
    if all(part.kind in ("str", "num") and len(part.value) < _LONGEST for part in node.kids):
        return node.like("str", "".join(part.value for part in node.kids))
    return node


def _conditional(node: Node) -> Node:
    known = decided(node.condition)
    return node if known is None else node.then if known else node.otherwise


def _call(node: Node) -> Node:
    function, given = dotted(node.callee), positional(node)
    return (
        idioms_of(node).simplify_call(node, function, given)
        or _function(node, function, given)
        or _method(node, last_name(node), receiver(node), given)
        or node
    )


def _function(node: Node, name: str, given: list[Node]) -> Node:
    if name == "zip" and given and all(column.kind == "list" and items(column) for column in given):
        rows = zip(*[column.kids for column in given], strict=False)
        return node.like("list", "", *[row[0].like("list", "tuple", *row) for row in rows])
    if not given or len(node.arguments) != 1:
        return NOTHING
    if name == "enumerate":
        return entries(given[0])
    if name == "len" and given[0].kind != "map" and (known := items(given[0])):
        return node.like("num", str(len(known)))
    return NOTHING


def _method(node: Node, name: str, owner: Node, given: list[Node]) -> Node:
    if name == "join" and len(given) == 1:
        glue, pieces = (owner, given[0]) if owner.kind == "str" else (given[0], owner)
        if glue.kind == "str" and pieces.kind == "list" and all(piece.kind == "str" for piece in pieces.kids):
            return node.like("str", glue.value.join(piece.value for piece in pieces.kids))
    if given:
        return NOTHING
    if name == "size" and owner.kind == "call":
        return length(owner)
    return entries(owner) if name in ("items", "entries", "enumerate") else NOTHING


_RULES: dict[str, Callable[[Node], Node]] = {
    "attr": _attribute,
    "index": _index,
    "op": _operation,
    "list": _collection,
    "map": _collection,
    "template": _template,
    "cond": _conditional,
    "call": _call,
}
