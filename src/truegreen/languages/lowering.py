"""The shared code that lowers (converts) a grammar's tree to the common tree."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import ClassVar

from ast_grep_py import SgNode, SgRoot

from truegreen.core.deadline import check_deadline
from truegreen.languages.tree import NOTHING, Kind, Node, Source

_DEEPEST = 100  # anything nested deeper is kept as text, so that no tree can exhaust the stack
_LARGEST_KEPT = 200_000
_COMMENTS = frozenset({"comment", "line_comment", "block_comment", "line_continuation", "empty_statement"})
_PUNCTUATION = frozenset(["(", ")", "[", "]", "{", "}", ",", ";", ":"])
_OPERATORS = {"&&": "and", "||": "or", "!": "not"}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "\n": ""}
_ESCAPE = r"(?s)\\(?:u\{([0-9a-fA-F]{1,6})\}|x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))"


def _parsed(text: str, grammar: str) -> SgNode:
    return SgRoot(text, grammar).root()


_parsed_lately = lru_cache(maxsize=64)(_parsed)  # several detectors read the same file


def first_fault(root: SgNode) -> SgNode | None:
    """The first syntax error or missing token."""
    for node in root.find_all(any=[{"kind": "ERROR"}, {"regex": r"\A\z"}]):
        if not node.is_named() or node.kind().endswith(("ERROR", "identifier", "block")):
            return node
    return None


def parts(node: SgNode | None) -> list[SgNode]:
    """The named children, without comments."""
    return [kid for kid in node.named_children() if kid.kind() not in _COMMENTS] if node else []


def span(node: SgNode) -> tuple[int, int]:
    """The offsets at which a node starts and ends."""
    place = node.range()
    return place.start.index, place.end.index


def field_text(node: SgNode, name: str) -> str:
    found = node.field(name)
    return found.text() if found else ""


def unescape(text: str) -> str:
    return re.sub(_ESCAPE, _unescaped, text) if "\\" in text else text


def _unescaped(match: re.Match[str]) -> str:
    if (letter := match[5]) is not None:
        return _ESCAPES.get(letter, letter if letter in "\\'\"`$" else match[0])
    code = int(match[match.lastindex or 0], 16)
    return match[0] if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF else chr(code)


def number_value(text: str) -> str | None:
    """One spelling for a number: without separators, radix or type suffix."""
    digits = text.lower().replace("_", "")
    radix = digits.startswith(("0x", "0b", "0o"))
    digits = re.sub(r"([iu](\d+|size)|[ln])$" if radix else r"([iuf](\d+|size)|[lnfd])$", "", digits)
    try:
        value = int(digits, 0) if radix or digits.isdigit() else float(digits)
        return repr(value) if math.isfinite(value) else None
    except (ValueError, OverflowError):
        return None


class Lowering:
    """A grammar's node of kind `k` is lowered by the method `on_k`, or as the tables say."""

    same_as: ClassVar[Mapping[str, str]] = {}  # kinds that share a method
    constants: ClassVar[Mapping[str, str]] = {}
    dropped: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, source: Source, offset: int = 0, depth: int = 0) -> None:
        self.source = source
        self.offset = offset
        self._depth = depth

    def parse(self, text: str, grammar: str) -> Node:
        check_deadline()
        is_file = text is self.source.text
        root = (_parsed_lately if is_file and len(text) < _LARGEST_KEPT else _parsed)(text, grammar)
        if fault := first_fault(root) if is_file else root if root.kind() == "ERROR" else None:
            self.on_ERROR(fault)
        return self.make(root, "block", "", *self.statements(root))

    def lower(self, node: SgNode | None) -> Node:
        if node is None:
            return NOTHING
        kind = node.kind()
        if kind in self.constants:
            return self.make(node, "const", self.constants[kind])
        if kind in self.dropped:
            return NOTHING
        return self.lower_safely(node, getattr(self, "on_" + self.same_as.get(kind, kind), self.on_other))

    def lower_safely(self, node: SgNode, method: Callable[[SgNode], Node]) -> Node:
        """Lowers a node, or keeps it as text if it is broken or nested too deeply."""
        if self._depth > _DEEPEST:
            return self.on_ERROR(node)
        self._depth += 1
        try:
            return method(node)
        except (IndexError, ValueError):  # recovery from a syntax error left the node without its usual parts
            return self.on_ERROR(node)
        finally:
            self._depth -= 1

    def on_ERROR(self, node: SgNode) -> Node:
        unread = self.make(node, "other", "".join(node.text().split()))
        if self.source.fault is None:
            self.source.fault = unread.start
        return unread

    def make(self, at: SgNode, kind: Kind, value: str = "", *kids: Node) -> Node:
        span = at.range()
        return Node(kind, value, kids, self.source, span.start.index + self.offset, span.end.index + self.offset)

    def fields(self, node: SgNode, kind: Kind, value: str, *names: str) -> Node:
        return self.make(node, kind, value, *[self.lower(node.field(name)) for name in names])

    def each(self, nodes: Iterable[SgNode]) -> list[Node]:
        return [lowered for node in nodes if (lowered := self.lower(node))]

    def statements(self, node: SgNode) -> list[Node]:
        """A block's statements. One that lowers to several, such as `import a, b`, is spliced in."""
        found: list[Node] = []
        for statement in self.each(parts(node)):
            found.extend(statement.kids if statement.kind == "block" else [statement])
        return found

    def body(self, node: SgNode | None) -> Node:
        """A function's body, lowered when it is first read. An expression becomes a block that returns it."""
        return self.later(node, lambda: self.returning(self.lower(node)))

    def later(self, node: SgNode | None, lower: Callable[[], tuple[Node, ...]]) -> Node:
        if node is None:
            return NOTHING
        depth = self._depth

        def lower_now() -> tuple[Node, ...]:
            outer, self._depth = self._depth, depth
            try:
                return lower()
            finally:
                self._depth = outer

        place = self.make(node, "block")
        return Node("block", "", lower_now, self.source, place.start, place.end)

    def returning(self, body: Node) -> tuple[Node, ...]:
        return body.kids if body.kind == "block" else (body.like("return", "", body),)

    def function(self, node: SgNode, params: Iterable[Node], marks: Iterable[Node] = ()) -> Node:
        place = self.make(node, "func", field_text(node, "name"))
        body = self.body(node.field("body"))
        return place.having([place.like("params", "", *params), body, place.like("list", "", *marks)])

    def imported(self, at: SgNode, local: str, module: str, symbol: str) -> Node:
        place = self.make(at, "import", local)
        return place.having([place.like("str", module), place.like("str", symbol)])

    def combined(self, at: SgNode, operator: str, tests: list[Node]) -> Node:
        """Conditions under one `and` or `or`; the only one by itself, and nothing for none."""
        tests = [test for test in tests if test]
        return self.make(at, "op", operator, *tests) if len(tests) > 1 else [*tests, NOTHING][0]

    def chain(self, node: SgNode, arms: list[tuple[Node, Node]]) -> Node:
        """Converts arms of (condition, body) to nested ifs. An arm without a condition is the final else."""
        result = next((body for condition, body in arms if not condition), NOTHING)
        if len(arms) > _DEEPEST:
            flat = [self.make(node, "if", "", condition, body, NOTHING) for condition, body in arms if condition]
            return self.make(node, "block", "", *flat, result)
        for condition, body in reversed([arm for arm in arms if arm[0]]):
            result = self.make(node, "if", "", condition, body, result)
        return result

    def on_other(self, node: SgNode) -> Node:
        kids = node.children()
        if not kids:
            return self.make(node, "other", node.text())
        words = [kid.kind() for kid in kids if not kid.is_named() and kid.kind() not in _PUNCTUATION]
        return self.make(node, "other", " ".join([node.kind(), *words]), *self.each(parts(node)))

    def on_block(self, node: SgNode) -> Node:
        return self.make(node, "block", "", *self.statements(node))

    def on_inner(self, node: SgNode) -> Node:
        inner = parts(node)
        return self.lower(inner[0]) if inner else NOTHING

    def on_last(self, node: SgNode) -> Node:
        return self.lower(parts(node)[-1])

    def on_identifier(self, node: SgNode) -> Node:
        return self.make(node, "name", node.text())

    def on_number(self, node: SgNode) -> Node:
        value = number_value(node.text())
        return self.make(node, "num", value) if value else self.make(node, "other", node.text())

    def on_quoted(self, node: SgNode) -> Node:
        return self.make(node, "str", unescape(node.text()[1:-1]))

    def on_list(self, node: SgNode) -> Node:
        return self.make(node, "list", "", *self.each(parts(node)))

    def on_tuple(self, node: SgNode) -> Node:
        return self.make(node, "list", "tuple", *self.each(parts(node)))

    def on_spread(self, node: SgNode) -> Node:
        return self.make(node, "spread", "", self.on_inner(node))

    def on_call(self, node: SgNode) -> Node:
        arguments = self.each(parts(node.field("arguments")))
        return self.make(node, "call", "", self.lower(node.field("function")), *arguments)

    def on_binary_expression(self, node: SgNode) -> Node:
        operator = field_text(node, "operator")
        return self.fields(node, "op", _OPERATORS.get(operator, operator), "left", "right")

    def on_unary_expression(self, node: SgNode) -> Node:
        operator, operand = node.children()[0].text(), self.on_last(node)
        if operator == "-" and operand.kind == "num" and not operand.value.startswith("-"):
            return self.make(node, "num", f"-{operand.value}")
        return operand if operator in ("&", "*") else self.make(node, "op", _OPERATORS.get(operator, operator), operand)

    def on_assignment(self, node: SgNode) -> Node:
        target, value = self.lower(node.field("left")), self.lower(node.field("right"))
        if operator := field_text(node, "operator").removesuffix("="):
            value = self.make(node, "op", _OPERATORS.get(operator, operator), target, value)
        return self.make(node, "assign", "", target, value)

    def stepped(self, node: SgNode, target: Node) -> Node:
        """`x++` and `x--`."""
        value = self.make(node, "op", "+" if "++" in node.text() else "-", target, self.make(node, "num", "1"))
        return self.make(node, "assign", "", target, value)

    def on_ternary_expression(self, node: SgNode) -> Node:
        return self.fields(node, "cond", "", "condition", "consequence", "alternative")

    def on_if_statement(self, node: SgNode) -> Node:
        return self.fields(node, "if", "", "condition", "consequence", "alternative")

    def on_while_statement(self, node: SgNode) -> Node:
        return self.fields(node, "while", "", "condition", "body")

    def counted_loop(self, node: SgNode, start: Node, condition: Node, step: Node) -> Node:
        body = self.make(node, "block", "", self.lower(node.field("body")), step)
        return self.make(node, "block", "", start, self.make(node, "while", "", condition, body))

    def on_return_statement(self, node: SgNode) -> Node:
        return self.make(node, "return", "", self.on_inner(node))

    def on_throw_statement(self, node: SgNode) -> Node:
        return self.make(node, "raise", "", self.on_inner(node))

    def on_assert_statement(self, node: SgNode) -> Node:
        return self.make(node, "assert", "", self.on_inner(node))

    def on_break_statement(self, node: SgNode) -> Node:
        return self.make(node, "jump", "break")

    def on_continue_statement(self, node: SgNode) -> Node:
        return self.make(node, "jump", "continue")


def aliases(**methods: str) -> dict[str, str]:
    """A `same_as` table from `method="kind kind ..."`."""
    return {kind: method for method, kinds in methods.items() for kind in kinds.split()}
