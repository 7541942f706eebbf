"""One small syntax tree for every language.

| kind | value | kids, by the name of the field that gives each |
| --- | --- | --- |
| num, str, regex | the value, whatever its spelling | |
| const | true, false, null, undefined, or zero (a Go field left out) | |
| name | the name; after evaluation, a dotted path through imports | |
| attr | the attribute | owner |
| index | | owner, subscript |
| call | | callee, arguments... |
| kw | the keyword | operand |
| spread | | operand |
| op | the operator, as Python spells it | operand; or left, right |
| list | "", "tuple" or "set" | items |
| map | the type's name, if any | pairs |
| pair | | left (the key), right (the value) |
| template | | parts |
| cond | | condition, then, otherwise |
| func | its name | params, body, marks |
| param | its type | target, default (if any) |
| class | its name | bases, body, marks |
| block | | statements |
| assign | "let" if it declares, else "" | target, assigned |
| if | | condition, then, otherwise |
| for | | target, iterable, body |
| while | | condition, body |
| try | | body, afterwards, catches... |
| catch | | types, target, body |
| with | | context, target, body |
| return, raise, assert | | operand |
| unawaited | | operand, a call whose promise is dropped |
| jump | break or continue | |
| import | the local name, or "*" | module, symbol ("" for the module itself); both of kind str |
| skip | how the test is skipped | condition (if any); as a statement, operand |
| marked | | row, row_marks |
| other | the grammar's own kind, with its operators | its parts |
| nothing | | |

Comments, parentheses, type annotations and `await` leave no node.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Literal

from truegreen.core.deadline import check_deadline

Kind = Literal[
    # values
    "num", "str", "regex", "const", "name", "attr", "index", "call", "kw", "spread", "op", "list", "map", "pair",
    "template", "cond",
    # definitions
    "func", "params", "param", "class", "import",
    # statements
    "block", "assign", "if", "for", "while", "try", "catch", "with", "return", "raise", "assert", "unawaited", "jump",
    # marks
    "skip", "rows", "only", "attribute", "receiver",
    # made by evaluation
    "thunk", "tolerance", "marked", "evaluated", "module",
    "other", "nothing",
]  # fmt: skip

SCALARS = frozenset({"num", "str", "const", "regex"})


class Source:
    """A file's decoded text. Spans count characters of this text."""

    __slots__ = ("_starts", "fault", "path", "text")

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.fault: int | None = None  # where the first text is that could not be read
        self._starts: list[int] = []

    def line(self, offset: int) -> int:
        if not self._starts:
            self._starts = [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]
        return bisect_right(self._starts, offset)


class _Field:
    """A node's kid at `position`, or at another position for some kinds."""

    def __init__(self, position: int, by_kind: Mapping[Kind, int] | None = None) -> None:
        self._position = position
        self._by_kind = by_kind or {}

    def __get__(self, node: Node, owner: object = None) -> Node:
        kids = node._kids  # saves a call of the property, since fields are read very often
        position = self._by_kind.get(node.kind, self._position) if self._by_kind else self._position
        return kids[position] if type(kids) is tuple else node.kids[position]


class Node:
    """A syntax node. Its kids (children) may be given as a function, so that a body is lowered on first use."""

    __slots__ = ("_key", "_kids", "end", "kind", "source", "start", "value")

    callee = owner = operand = left = condition = params = bases = types = context = module = _Field(0)
    head = row = _Field(0)  # `head` is the first kid of a node of any kind, such as a callee or an owner
    subscript = right = then = assigned = default = iterable = afterwards = symbol = row_marks = _Field(1)
    otherwise = marks = _Field(2)
    target = _Field(0, {"catch": 1, "with": 1})
    body = _Field(1, {"try": 0, "for": 2, "catch": 2, "with": 2})

    def __init__(
        self,
        kind: Kind,
        value: str,
        kids: tuple[Node, ...] | Callable[[], tuple[Node, ...]],
        source: Source,
        start: int,
        end: int,
    ) -> None:
        self.kind = kind
        self.value = value
        self._kids = kids
        self.source = source
        self.start = start
        self.end = end
        self._key: int | None = None

    @property
    def kids(self) -> tuple[Node, ...]:
        if not isinstance(self._kids, tuple):
            self._kids = self._kids()
        return self._kids

    @property
    def arguments(self) -> tuple[Node, ...]:
        return self.kids[1:]

    @property
    def catches(self) -> tuple[Node, ...]:
        return self.kids[2:]

    @property
    def key(self) -> int:
        """Equal for equal trees, wherever and however they are written. It holds within one process only."""
        if self._key is None:
            self._key = hash((self.kind, self.value, *[kid.key for kid in self.kids]))
        return self._key

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.line(self.start)

    @property
    def end_line(self) -> int:
        return self.source.line(max(self.start, self.end - 1))

    def like(self, kind: Kind, value: str = "", *kids: Node) -> Node:
        """A new node with the same source span as this one."""
        return Node(kind, value, kids, self.source, self.start, self.end)

    def having(self, kids: Iterable[Node]) -> Node:
        return Node(self.kind, self.value, tuple(kids), self.source, self.start, self.end)

    def __bool__(self) -> bool:
        return self.kind != "nothing"

    def __repr__(self) -> str:
        return f"({' '.join(filter(None, [self.kind, self.value, *map(repr, self.kids)]))})"


NOTHING = Node("nothing", "", (), Source("", ""), 0, 0)


def walk(*roots: Node) -> Iterator[Node]:
    """Every node, parents first. A node that substitution has put in several places comes once."""
    check_deadline()
    seen: set[int] = set()
    stack = list(reversed(roots))
    while stack:
        node = stack.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            stack.extend(reversed(node.kids))


def dotted(node: Node) -> str:
    """`a.b.c` for a chain of attributes on a name; "" for anything else."""
    if node.kind == "attr":
        owner = dotted(node.owner)
        return owner and f"{owner}.{node.value}"
    return node.value if node.kind == "name" else ""


def last_name(node: Node) -> str:
    """The final name of a name, an attribute, or a call of either."""
    node = node.callee if node.kind == "call" else node
    return node.value.rpartition(".")[2] if node.kind in ("name", "attr") else ""


def receiver(call: Node) -> Node:
    """The `x` of `x.method()`."""
    callee = call.callee
    if callee.kind == "attr":
        return callee.owner
    owner = callee.value.rpartition(".")[0] if callee.kind == "name" else ""
    return callee.like("name", owner) if owner else NOTHING


def positional(call: Node) -> list[Node]:
    return [kid for kid in call.arguments if kid.kind != "kw"] if call.kind == "call" else []


def argument(call: Node, position: int | None, *keywords: str) -> Node:
    """An argument, given by position or by one of the keywords."""
    for kid in call.arguments if call.kind == "call" else ():
        if kid.kind == "kw" and kid.value in keywords:
            return kid.operand
    given = positional(call)
    return given[position] if position is not None and position < len(given) else NOTHING


def entry(mapping: Node, key: str) -> Node:
    """The value that a map holds under a string."""
    pairs = [pair.kids for pair in mapping.kids if pair.kind == "pair"] if mapping.kind == "map" else []
    return next((value for name, value in reversed(pairs) if name.kind == "str" and name.value == key), NOTHING)


def is_literal(node: Node) -> bool:
    if node.kind in ("list", "map", "pair"):
        return all(map(is_literal, node.kids))
    return node.kind in SCALARS


def number(node: Node) -> int | float | None:
    if node.kind != "num":
        return None
    return int(node.value) if node.value.lstrip("-").isdigit() else float(node.value)


def pattern_names(pattern: Node) -> list[str]:
    """The names that assigning to a pattern binds."""
    if pattern.kind == "name":
        return [pattern.value]
    parts = {"pair": pattern.kids[1:], "param": pattern.kids[:1], "call": pattern.kids[1:]}.get(pattern.kind)
    if parts is None:
        parts = pattern.kids if pattern.kind in ("list", "map", "spread", "params") else ()
    return [name for part in parts for name in pattern_names(part)]
