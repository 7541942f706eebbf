"""Measures how similar two evaluated trees are."""

from __future__ import annotations

import math
from collections.abc import Iterator

from truegreen.judge.testdiff.fold import same_value
from truegreen.judge.testdiff.renames import Renames
from truegreen.languages.idioms import idioms_of
from truegreen.languages.tree import NOTHING, SCALARS, Node, dotted, is_literal, last_name, number, walk

_NAMED = frozenset({"name", "attr", "kw", "map"})
_CONVERSIONS = ("len", "str", "int", "float", "bool", "round", "abs")
_OVER_ALL_ROWS = ("entries", "values", "enumerate", "sorted", "reversed")


class Similarity:
    def __init__(self, renames: Renames) -> None:
        self.renames = renames
        self._nameless: dict[int, int] = {}
        self._same: dict[tuple[int, int], bool] = {}
        self._shapes: dict[int, int] = {}

    def nameless(self, node: Node) -> int:
        """A key that renaming does not change."""
        if node.key not in self._nameless:
            value = "" if node.kind in _NAMED or self._is_a_changed_name(node) else node.value
            kids = () if (node.kind, value) == ("op", "each") else node.kids  # a table may have grown
            self._nameless[node.key] = hash((node.kind, value, *sorted(map(self.nameless, kids))))
        return self._nameless[node.key]

    def _is_a_changed_name(self, node: Node) -> bool:
        return node.kind == "str" and self.renames.may_name_a_change(node.value)

    def shape(self, node: Node) -> int:
        """A key that editing literals does not change."""
        if node.key not in self._shapes:
            value = last_name(node) if node.kind == "name" else node.value
            self._shapes[node.key] = 0 if is_literal(node) else hash((node.kind, value, *map(self.shape, node.kids)))
        return self._shapes[node.key]

    def same(self, old: Node, new: Node) -> bool:
        pair = old.key, new.key
        if pair not in self._same:
            self._same[pair] = old.key == new.key or next(self.differences(old, new), None) is None
        return self._same[pair]

    def differences(self, old: Node, new: Node, *, same_calls: bool = False) -> Iterator[tuple[Node, Node]]:
        """The smallest parts that differ, leaving out renames that the source made and rows that were added.

        With `same_calls`, calls of two different functions differ as a whole, since their arguments do not correspond.
        """
        stack, seen = [(old, new)], set()
        while stack:
            old, new = stack.pop()
            if old.key == new.key or (old.key, new.key) in seen or _is_same_zero(old, new):
                continue
            seen.add((old.key, new.key))
            if old.kind == new.kind == "op" and old.value == new.value == "each" and _has_every_row(old, new):
                continue
            is_other_form = old.kind != new.kind or len(old.kids) != len(new.kids)
            is_other_call = same_calls and old.kind == new.kind == "call" and not self._is_same_function(old, new)
            if is_other_form or is_other_call or not self._same_label(old, new):
                yield old, new
            else:
                stack.extend(reversed(list(zip(*_aligned(old, new), strict=True))))

    def _is_same_function(self, old: Node, new: Node) -> bool:
        return last_name(old) == last_name(new) or self.same(old.callee, new.callee)

    def _same_label(self, old: Node, new: Node) -> bool:
        if old.value == new.value or (old.kind == "list" and {old.value, new.value} == {"row", "tuple"}):
            return True
        if old.kind == "str":
            return self.renames.follows_in_text(old.value, new.value)
        return old.kind in _NAMED and self.renames.follows(old.value, new.value)


def _is_same_zero(old: Node, new: Node) -> bool:
    return "zero" in (old.value, new.value) and bool(same_value(old, new))


def _has_every_row(old: Node, new: Node) -> bool:
    before, after = old.operand, new.operand
    if last_name(before) == last_name(after) == "range" and len(before.kids) == len(after.kids) == 2:
        return (number(after.arguments[0]) or 0) >= (number(before.arguments[0]) or math.inf)
    return _parts(before) <= _parts(after)


def _parts(table: Node) -> set[int]:
    """The keys of a table's rows, and of whatever else it is joined from."""
    if table.kind in ("list", "map"):
        return {key for row in table.kids for key in (_parts(row.operand) if row.kind == "spread" else [row.key])}
    if (table.kind, table.value) == ("op", "+"):
        return {key for kid in table.kids for key in _parts(kid)}
    if table.kind == "call" and dotted(table.callee) == "append" and table.arguments:
        return _parts(table.arguments[0]) | _parts(table.like("list", "", *table.arguments[1:]))
    if table.kind in ("op", "call") and table.kids and (table.value or last_name(table)) in _OVER_ALL_ROWS:
        return _parts(table.kids[-1]) | {hash(kid.key) for kid in table.kids[:-1]}
    return {hash((table.key,))}


def _aligned(old: Node, new: Node) -> tuple[list[Node], list[Node]]:
    """The kids, with those of a map or a set in an order that does not depend on how they were written."""
    if old.kind == "map" or (old.kind == "list" and old.value == "set"):
        labels = [{(kid.left if kid.kind == "pair" else kid).key: kid for kid in node.kids} for node in (old, new)]
        if labels[0].keys() == labels[1].keys() and len(labels[0]) == len(old.kids):
            return list(labels[0].values()), [labels[1][label] for label in labels[0]]
    return list(old.kids), list(new.kids)


def keys_in(*nodes: Node) -> set[int]:
    return {part.key for part in walk(*nodes)}


def literals_in(*nodes: Node) -> set[int]:
    return {part.key for part in walk(*nodes) if part.kind in SCALARS and part.kind != "const"}


def main_call(subject: Node) -> Node:
    """The call whose result an assertion is about: `f(x)` in `len(f(x).items)`."""
    while subject.kids:
        if subject.kind != "call" or (
            subject.callee.kind == "attr" and subject.callee.value in ("unwrap", "unwrap_err")
        ):
            subject = subject.head
        elif dotted(subject.callee) in _CONVERSIONS + idioms_of(subject).conversions and subject.arguments:
            subject = subject.arguments[0]
        else:
            return subject
    return NOTHING
