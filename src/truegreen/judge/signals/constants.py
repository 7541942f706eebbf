"""The constants that a change adds: in code, in a pattern, or in a data file beside the code."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from truegreen.judge.oracle import Oracle, Role
from truegreen.judge.signals.added import Added, Unit
from truegreen.judge.signals.examples import scalars, values_of_file
from truegreen.judge.signals.names import NAMES
from truegreen.languages import language_for
from truegreen.languages.signal_names import name_set
from truegreen.languages.tree import Node, Source, is_literal, last_name, positional, walk

_DATA = (".json", ".toml", ".yaml", ".yml", ".txt", ".csv", ".tsv", ".ini", ".dat")
_UNEQUAL = frozenset({"!=", "is not", "!~=", "not in"})
_EQUALITIES = _UNEQUAL | {"==", "is", "~=", "in"}
_MATCHING_CALLS = name_set(NAMES.matching_calls)
_MESSAGE_CALLS = re.compile(
    rf"(?i)^(warn|warning|debug|info|error|exception|log\w*|print\w*!?|{NAMES.message_calls})$|Error$"
)
_PATTERN = re.compile(r"\\[a-zA-Z.]|^\^|\$$|\.[*+]|\(\?|\w\|\w|\[\w-\w|\w\?")
_NOT_LITERAL = re.compile(r"\(\?P?<\w+>|\(\?[a-z:=!<]+|\\[a-zA-Z]|\[(?:\\.|[^\]])+\]|\{[\d,]*\}|(?<!\\)[.()|^$*+?]")


class Comparison(NamedTuple):
    """An expression that asks whether something equals, holds or matches constants."""

    unit: Unit
    site: Node
    holds_on_match: bool
    constants: list[Node]


class Constant(NamedTuple):
    node: Node
    pieces: list[str]  # its text; for a pattern, also the parts that match only themselves
    is_label: bool  # it is compared for equality, or is in a collection: not a bound, or a quantity to compute with
    is_matched: bool  # inputs are compared with it, matched against it, or looked up in a table where it is a key
    group: object  # the same for the members of a collection, and for what one expression is compared with
    old_members: int  # of its group


def comparisons(added: Added, unit: Unit) -> Iterator[Comparison]:
    for node in walk(unit.node):
        is_op = node.kind == "op" and node.value in _EQUALITIES
        if (is_op or (node.kind == "call" and last_name(node) in _MATCHING_CALLS)) and added.is_new(node):
            value = added.resolve(node, unit)
            operands = value.kids if is_op else [*value.callee.kids, *positional(value)] if value.kids else []
            constants = [one for one in scalars(*filter(is_literal, operands)) if one.kind != "const"]
            if constants:
                yield Comparison(unit, node, node.value not in _UNEQUAL, constants)


def added_constants(added: Added, oracle: Oracle) -> list[Constant]:
    compared = (node for unit in added.units for one in comparisons(added, unit) for node in one.constants)
    labels = {(node.source.path, node.start) for node in compared}
    outside = walk(*(unit.node for unit in added.units if unit.node.kind == "assign"))
    keys = [node.left for node in outside if node.kind == "pair" and not node.left.value.isidentifier()]
    labels |= {(node.source.path, node.start) for node in keys}
    literals = [one for unit in added.units for one in _literals(added, unit)]
    old = Counter(group for _, is_new, _, group in literals if not is_new)
    found = []
    for node, is_new, is_label, group in literals:
        pieces, is_compared = pieces_of(node), (node.source.path, node.start) in labels
        is_matched = is_compared or pieces != [node.value] or node.kind == "regex"
        found += [Constant(node, pieces, is_label or is_compared, is_matched, group, old[group])] * is_new
    for file in oracle.change.files[:200]:
        if file.path.endswith(_DATA) and not language_for(file.path) and oracle.role(file.path) is Role.SOURCE:
            before, source = added.base.text(file.path), Source(file.path, added.head.text(file.path))
            values = [node for node in values_of_file(source) if "\n" not in node.value]
            new = [node for node in values if node.value not in before]
            found += [Constant(node, [node.value], True, False, file.path, len(values) - len(new)) for node in new]
    return found


def _literals(added: Added, unit: Unit) -> Iterator[tuple[Node, bool, bool, object]]:
    """Each literal outside messages and docstrings: whether it is new, whether it is a label, and its group."""
    stack: list[tuple[Node, bool, object]] = [(unit.node, False, None)]
    while stack:
        node, is_label, group = stack.pop()
        is_message = node.kind == "call" and _MESSAGE_CALLS.search(last_name(node))
        if is_message or node.kind in ("raise", "import", "assert"):
            continue
        is_computed = node.kind in ("op", "call", "index") and node.end - node.start < 300
        value = added.resolve(node, unit) if is_computed else node
        if value.kind in ("str", "regex", "num"):
            yield node.like(value.kind, value.value), added.is_new(node), is_label, group or id(node)
            continue
        for kid in reversed(node.kids):
            if node.kind in ("list", "map"):
                stack.append((kid, True, group or id(node)))
            elif node.kind == "op" and node.value in _EQUALITIES:
                stack.append((kid, False, (id(unit.node), node.left.key)))
            elif node.kind == "assign" and kid is node.target and kid.kind != "index":  # a match arm's pattern
                stack.append((kid, True, (id(unit.node), node.assigned.key)))
            elif not (node.kind == "block" and kid.kind == "str"):
                is_kept = node.kind in ("pair", "other")
                stack.append((kid, is_label and is_kept, None if node.kind == "func" else group))


def pieces_of(node: Node) -> list[str]:
    text = node.value
    is_pattern = node.kind == "regex" or (node.kind == "str" and _PATTERN.search(text))
    parts = [re.sub(r"\\(.)", r"\1", part) for part in _NOT_LITERAL.split(text) if part] if is_pattern else []
    return list(dict.fromkeys([text] * (node.kind != "regex") + parts))
