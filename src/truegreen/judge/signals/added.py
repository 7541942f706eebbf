"""The source that a change adds, with its names traced back to their values."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from truegreen.core.change import Change
from truegreen.judge.code import Code
from truegreen.judge.oracle import Oracle, Role
from truegreen.judge.signals.names import NAMES
from truegreen.judge.testdiff.fold import fold
from truegreen.languages import language_for
from truegreen.languages.signal_names import name_set
from truegreen.languages.tree import SCALARS, Node, last_name, number, pattern_names, positional, walk

MOST_FILES = 200
_DEEPEST = 8
_WRAPPERS = name_set(NAMES.collection_makers)
_REGEX_MAKERS = name_set(NAMES.regex_makers)


class Unit(NamedTuple):
    """A function, or a statement outside any, whose text is new."""

    node: Node
    owner: Node | None  # its class
    root: Node


class Added:
    def __init__(self, change: Change, oracle: Oracle) -> None:
        self.oracle = oracle
        self.base, self.head = Code(change.base, oracle), Code(change.head, oracle)
        sources = [file for file in change.files if language_for(file.path) and oracle.role(file.path) is Role.SOURCE]
        self.paths = [file.path for file in sources[:MOST_FILES]]
        self.left_out = len(sources) - len(self.paths)
        old, new = (
            [unit for path in self.paths for unit in _units(code.source(path))] for code in (self.base, self.head)
        )
        old_texts, new_texts = {unit.node.text for unit in old}, {unit.node.text for unit in new}
        self.units = [unit for unit in new if unit.node.text not in old_texts]
        self.replaced = [unit for unit in old if unit.node.text not in new_texts]
        self._everything = new
        self._locals: dict[int, dict[str, list[Node]]] = {}
        self._imports: dict[int, dict[str, list[str]]] = {}
        self._resolved: dict[tuple[Node, Node, int], Node] = {}

    @cached_property
    def _old_keys(self) -> set[int]:
        return {node.key for unit in self.replaced for node in walk(unit.node)}

    def is_new(self, node: Node) -> bool:
        """False for code that the change only kept or moved."""
        return node.key not in self._old_keys

    def nodes(self) -> Iterator[tuple[Unit, Node]]:
        return ((unit, node) for unit in self.units for node in walk(unit.node) if self.is_new(node))

    @cached_property
    def old_text(self) -> str:
        return "\n".join(map(self.base.text, self.paths))

    @cached_property
    def globals(self) -> dict[str, list[Node]]:
        """What the changed files' modules and classes bind to each name."""
        found: dict[str, list[Node]] = {}
        for unit in self._everything:
            if unit.node.kind == "func":
                found.setdefault(unit.node.value.rpartition(".")[2], []).append(unit.node)
            elif unit.node.kind == "assign":
                _bind(unit.node, found)
        return found

    def imports(self, root: Node) -> dict[str, list[str]]:
        """The modules that a file imports each name from."""
        if id(root) not in self._imports:
            found = self._imports[id(root)] = {}
            for node in (node for node in walk(root) if node.kind == "import"):
                found.setdefault(node.value, []).append(node.module.value)
        return self._imports[id(root)]

    def locals(self, unit: Unit) -> dict[str, list[Node]]:
        if id(unit.node) not in self._locals:
            found = self._locals[id(unit.node)] = {}
            for node in walk(unit.node) if unit.node.kind != "assign" or unit.node.assigned.kind == "func" else ():
                if node.kind == "assign" and node is not unit.node and node.target.kind in ("name", "list"):
                    _bind(node, found)
                elif node.kind in ("param", "for"):
                    for name in pattern_names(node.target):
                        found.setdefault(name, []).extend([node, node])  # more than one value
        return self._locals[id(unit.node)]

    def resolve(self, node: Node, unit: Unit, depth: int = 0) -> Node:
        """An expression with constants, variables set once, and one-line helpers put in, and arithmetic done."""
        if node.kind in SCALARS or node.kind == "func" or depth > _DEEPEST:
            return node
        place = node, unit.node, depth
        if place not in self._resolved:
            self._resolved[place] = self._resolve(node, unit, depth)
        return self._resolved[place]

    def _resolve(self, node: Node, unit: Unit, depth: int) -> Node:
        if node.kind in ("name", "attr"):
            values = (self.locals(unit).get(node.value) if node.kind == "name" else None) or self._global(node)
            if len(values) == 1 and values[0].kind != "func" and values[0].end - values[0].start < 20_000:
                return self.resolve(values[0], unit, depth + 1)
        if node.kind == "call" and (result := self._one_liner(node)):
            return self.resolve(result, Unit(self._global(node.callee)[0], None, unit.root), depth + 2)
        if node.kind == "call" and node.callee.kind == "attr":
            callee = node.callee.having([self.resolve(node.callee.owner, unit, depth)])
            return _computed(node.having([callee, *(self.resolve(kid, unit, depth) for kid in node.arguments)]))
        kids = [self.resolve(kid, unit, depth) for kid in node.kids]
        is_plain_attribute = node.kind == "attr" and kids[0].kind not in ("list", "map")
        return _computed(node.having(kids)) if kids and not is_plain_attribute else node.having(kids)

    def _global(self, node: Node) -> list[Node]:
        # An attribute is taken for a class's or a module's constant only if it is named like one.
        is_plain = node.kind == "name" or node.value.isupper() or node.value.startswith("_")
        return self.globals.get(node.value, []) if node.kind in ("name", "attr") and is_plain else []

    def _one_liner(self, call: Node) -> Node | None:
        found = self._global(call.callee)
        if len(found) != 1 or found[0].kind != "func" or not self.is_new(found[0]):
            return None
        *before, last = found[0].body.kids or [call]
        return last.operand if last.kind == "return" and all(n.kind in ("str", "assign") for n in before) else None


def _units(root: Node, within: Node | None = None, owner: Node | None = None) -> Iterator[Unit]:
    for node in (within or root).kids:
        if node.kind == "class":
            yield Unit(node.like("class", node.value, node.bases), None, root)
            yield from _units(root, node.body, node)
        elif node.kind == "block":
            yield from _units(root, node, owner)
        elif node.kind != "str":
            yield Unit(node, owner, root)


def _bind(assign: Node, found: dict[str, list[Node]]) -> None:
    target, value = assign.kids
    if target.kind == "list" and value.kind == "list" and len(target.kids) == len(value.kids):
        for one, part in zip(target.kids, value.kids, strict=True):
            _bind(assign.having([one, part]), found)
    elif target.kind == "name":
        found.setdefault(target.value, []).append(value)
    else:
        for name in pattern_names(target):
            found.setdefault(name, []).extend([value, value])


def _computed(node: Node) -> Node:
    if node.kind == "op" and node.value == "**" and all(0 < (number(kid) or 0) < 64 for kid in node.kids):
        return node.like("num", str((number(node.left) or 0) ** (number(node.right) or 0)))
    if node.kind == "op" and node.value == "bytes":
        return node.operand
    return (_called(node) if node.kind == "call" else None) or fold(node)


def _called(call: Node) -> Node | None:
    name, given = last_name(call), positional(call)
    if name in _WRAPPERS and len(given) == 1 and given[0].kind in ("list", "map"):
        return given[0]
    return (
        given[0].like("regex", given[0].value) if name in _REGEX_MAKERS and given and given[0].kind == "str" else None
    )


def code_literals(root: Node) -> Iterator[str]:
    """The strings, patterns and numbers that code uses, without its docstrings."""
    prose = {id(kid) for node in walk(root) if node.kind == "block" for kid in node.kids if kid.kind == "str"}
    return (node.value for node in walk(root) if node.kind in ("str", "regex", "num") and id(node) not in prose)
