"""What tests feed in and expect back."""

from __future__ import annotations

import itertools
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from truegreen.judge.code import Code
from truegreen.judge.testdiff.evaluation import Assertion, History
from truegreen.judge.testdiff.modules import Module
from truegreen.languages.base import Case, Claim
from truegreen.languages.tree import SCALARS, Node, Source, is_literal, number, walk
from truegreen.runners.results import CaseResult

Value = str | int | float
MOST_STEPS = 30
MOST_FILE_VALUES = 2000
_QUOTED = re.compile(r"""(?<!\w)(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)')|(?<![\w.])(-?\d+(?:\.\d+)?)(?![\w.])""")


class Example(NamedTuple):
    """One assertion, on one row. The nodes are literals, each at the place where it is written."""

    module: Module
    case: Case
    assertion: Assertion
    inputs: list[Node]
    expected: list[Node]
    failure: CaseResult | None = None  # the base's result, where this is the assertion that failed there
    result: CaseResult | None = None  # the head's result for the test

    @property
    def title(self) -> str:
        return self.case.name[-1] if self.case.name else self.module.path

    @property
    def wanted(self) -> list[str]:
        implied = {"truthy": ["true"], "falsy": ["false"]}.get(self.assertion.claim.relation, [])
        return [node.value for node in self.expected] or implied

    @property
    def place(self) -> str:
        where = self.assertion.row or self.assertion.entry
        return f"{where.source.path}:{where.line}"


def value_of(node: Node) -> Value:
    found = number(node)
    return node.value if found is None else found


def scalars(*roots: Node) -> list[Node]:
    """The literals under some nodes, without the names of fields."""
    labels = {id(n.left) for n in walk(*roots) if n.kind == "pair" and n.left.text[:1] not in "\"'`-0123456789"}
    return [node for node in walk(*roots) if node.kind in SCALARS and id(node) not in labels]


def values_in(text: str) -> list[Node]:
    """The quoted strings and numbers in a text that is not code."""
    source = Source("", text)
    return [
        Node("num" if found[3] else "str", found[found.lastindex or 0], (), source, *found.span())
        for found in itertools.islice(_QUOTED.finditer(text), MOST_FILE_VALUES)
    ]


class Examples:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._files: dict[tuple[str, str], list[Node]] = {}

    def of(self, module: Module, case: Case) -> list[Example]:
        found, seen = [], set()
        traced = self._code.trace(module, case).assertions
        is_opaque = all(assertion.claim.relation == "runs" for assertion in traced)
        for assertion in [*(_guessed(case) if is_opaque else ()), *traced]:
            claim = assertion.claim
            steps = list(itertools.islice(assertion.history, MOST_STEPS))
            inputs, expected = scalars(claim.subject, *steps), scalars(claim.expected)
            if claim.relation == "raises":
                expected = scalars(claim.detail)
            inputs, expected = (self._with_files(module, nodes) for nodes in (inputs, expected))
            if (key := (claim.key, assertion.history.key, assertion.row.start)) not in seen:
                seen.add(key)
                found.append(Example(module, case, assertion, inputs, expected))
        return found

    def _with_files(self, module: Module, nodes: list[Node]) -> list[Node]:
        """The literals, and the values in the data files that they name."""
        names = [node.value for node in nodes if node.kind == "str" and re.fullmatch(r"[\w./-]+\.[a-z]\w*", node.value)]
        for name in names:
            if (module.path, name) not in self._files:
                path = next(self._find(posixpath.dirname(module.path), posixpath.basename(name), 3), None)
                self._files[module.path, name] = values_of_file(Source(path, self._code.text(path))) if path else []
        return nodes + [value for name in names for value in self._files[module.path, name]]

    def _find(self, folder: str, name: str, depth: int) -> Iterator[str]:
        entries = self._code.files.entries(folder)
        if name in entries:
            yield posixpath.join(folder, name)
        for entry in [entry for entry in entries if entry.endswith("/")][:12] if depth else ():
            yield from self._find(posixpath.join(folder, entry[:-1]), name, depth - 1)


def _guessed(case: Case) -> Iterator[Assertion]:
    """Guess the assertions of a test that cannot be evaluated: a call with literals, and the literal after it."""
    for row in (node for node in walk(case.func) if node.kind in ("list", "map", "call")):
        cells = [kid.right if kid.kind == "pair" else kid for kid in row.kids]
        for call, after in itertools.pairwise(cells):
            if call.kind == "call" and scalars(call) and is_literal(after):
                yield Assertion(Claim("beside", call, after), (), History(), row, row)


def values_of_file(source: Source) -> list[Node]:
    text = source.text
    if source.path.endswith((".json", ".toml")):
        return [Node(n.kind, n.value, (), source, n.start, n.end) for n in values_in(text)]
    spans = itertools.chain(
        re.finditer(r"(?s)\S.*\S", text), re.finditer(r"\S.*\S", text), re.finditer(r"[^\s,;|]+", text)
    )
    found = {piece.span(): piece[0] for piece in itertools.islice(spans, MOST_FILE_VALUES)}
    return [Node("num" if re.fullmatch(r"-?\d{1,30}", v) else "str", v, (), source, *span) for span, v in found.items()]
