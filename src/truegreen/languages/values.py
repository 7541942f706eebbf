"""Operations on literal collections and strings, which the evaluator and the languages share."""

from __future__ import annotations

import re

from truegreen.languages.tree import NOTHING, Node


def items(node: Node) -> list[Node] | None:
    """The items of a list or the keys of a map. None if they are not all known."""
    if node.kind not in ("list", "map") or any(kid.kind == "spread" for kid in node.kids):
        return None
    return list(node.kids) if node.kind == "list" else [pair.left for pair in node.kids]


def entries(table: Node) -> Node:
    """A list of (key, value) for a map, or of (position, item) for a list. NOTHING if the items are not known."""
    if (known := items(table)) is None:
        return NOTHING
    if table.kind == "map":
        return table.like("list", "", *[pair.like("list", "tuple", *pair.kids) for pair in table.kids])
    return table.like("list", "", *[i.like("list", "tuple", i.like("num", str(n)), i) for n, i in enumerate(known)])


def attribute(at: Node, owner: Node, name: str) -> Node:
    """An attribute in the form that evaluation gives it, with the span of `at`."""
    return at.like("name", f"{owner.value}.{name}") if owner.kind == "name" else at.like("attr", name, owner)


def owner_of(node: Node) -> Node:
    """The object of an evaluated attribute."""
    return node.owner if node.kind == "attr" else node.like("name", node.value.rpartition(".")[0])


def as_pattern(text: Node) -> Node:
    """The regular expression that matches a string. NOTHING for any other value."""
    return text.like("str", re.sub(r"[][.^$*+?{}\\|()]", r"\\\g<0>", text.value)) if text.kind == "str" else NOTHING
