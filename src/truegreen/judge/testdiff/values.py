"""Finds the values that an edited assertion swapped, if that is all that changed in it."""

from __future__ import annotations

from collections.abc import Iterator

from truegreen.judge.testdiff.pair import Pair
from truegreen.judge.testdiff.similarity import main_call
from truegreen.judge.value_edits import Swap, Value, ValueEdit, text_swaps
from truegreen.languages.tree import SCALARS, Node, is_literal, last_name, number, walk

_MOST_ITEMS = 4000


def value_edit(pair: Pair) -> ValueEdit | None:
    before, after, (lost, gained) = pair.before, pair.after, pair.steps
    if before.relation != after.relation or len(lost) != len(gained):
        return None
    if before.relation == "close" and not pair.similarity.same(before.detail, after.detail):
        return None
    expected = [(before.expected, after.expected), (before.detail, after.detail)]
    given = [(before.subject, after.subject), *zip(lost, gained, strict=True)]
    swaps: list[Swap | None] = []
    for is_input, sides in ((False, expected), (True, given)):
        for old, new in (parts for side in sides for parts in pair.similarity.differences(*side)):
            swaps += _swaps(old, new, is_input)
    if not swaps or None in swaps:
        return None
    inputs = (_value(node) for node in walk(after.subject) if node.kind in ("num", "str"))
    return ValueEdit(
        tuple(dict.fromkeys(filter(None, swaps))), last_name(main_call(after.subject)), tuple(dict.fromkeys(inputs))
    )


def _swaps(old: Node, new: Node, is_input: bool) -> Iterator[Swap | None]:
    """None stands for a difference that is not one of values."""
    if old.kind == new.kind == "str":
        yield from text_swaps(old.value, new.value, is_input=is_input)
    elif old.kind in SCALARS and new.kind in SCALARS:
        yield Swap(_value(old), _value(new), is_input)
    elif old.kind == new.kind and is_literal(old) and is_literal(new) and len(new.kids) != len(old.kids):
        yield from _item_swaps(old, new, is_input)
    else:
        yield None


def _item_swaps(old: Node, new: Node, is_input: bool) -> Iterator[Swap | None]:
    """For each run of items that was added or replaced, its new values. A run that only went has none to name."""
    from difflib import SequenceMatcher

    before, after = ([kid.key for kid in node.kids] for node in (old, new))
    if len(before) + len(after) > _MOST_ITEMS:
        yield None
        return
    for _, a, b, c, d in (op for op in SequenceMatcher(None, before, after).get_opcodes() if op[0] != "equal"):
        gone, added = ([_value(n) for n in walk(*kids) if n.kind in SCALARS] for kids in (old.kids[a:b], new.kids[c:d]))
        swaps = [Swap(gone[0] if gone else "", value, is_input, whole=bool(gone)) for value in added]
        yield from swaps or (None,)


def _value(node: Node) -> Value:
    found = number(node)
    return node.value if found is None or abs(found) > 1e15 else found
