"""What tests feed in and expect back."""

from __future__ import annotations

import itertools
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from truegreen.judge.code import Code
from truegreen.judge.testdiff.evaluation import Assertion, History
from truegreen.judge.testdiff.modules import Module
from truegreen.languages.base import Case, Claim
from truegreen.languages.probing import probing_for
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

    def of_failure(
        self, result: CaseResult, failures: Sequence[CaseResult], rows: Sequence[CaseResult]
    ) -> list[Example]:
        """The examples in a test that went from red to green. `rows` are all its results, `failures` the red ones."""
        module = self._code.tests_in(result.path) if result.path else None
        placed = next((failure for failure in failures if failure.name == result.name), result)
        case = _written(module, placed) if module else None
        if not (module and case):
            return []
        if result.nests_tests and result.row and (probing := probing_for(module.path)):
            case = probing.nested_test(case, result.row)
        examples = [example._replace(result=result) for example in self.of(module, case)]
        order = {row.id: position for position, row in enumerate(rows)}
        tables = list(dict.fromkeys(id(example.assertion.row) for example in examples))
        position = {row: n for n, row in enumerate(tables)} if len(tables) == len(rows) > 1 else {}
        red_rows = set()
        for failure in failures[:20] if examples else ():
            at = order.get(failure.id, -1)
            scores = [_fit(e, failure) + 2 * (position.get(id(e.assertion.row)) == at) for e in examples]
            best = scores.index(max(scores))
            examples[best] = examples[best]._replace(failure=failure)
            red_rows.add(id(examples[best].assertion.row))
        # A loop stops at its first failure, so only rows that are reported one by one are known to have been green.
        by_row = len(rows) > 1 and 0 < len(failures) <= 20 and all(f.outcome == "failed" for f in failures)
        return [example for example in examples if not by_row or id(example.assertion.row) in red_rows]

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


def _written(module: Module, result: CaseResult) -> Case | None:
    """The declaration of a result's test, or None if it cannot be told from others with the same name."""
    probing = probing_for(module.path)
    exact = [case for case in module.cases if case.name == result.name]
    if len(exact) == 1:
        return exact[0]
    if exact and probing and (running := probing.redefined_test(exact)):
        return running
    alike = [c for c in module.cases if c.name == result.name or (probing and probing.may_report_as(c, result.name))]
    path, _, line = result.where.rpartition(":")
    around = [
        c for c in alike if path == module.path and line.isdigit() and c.node.line <= int(line) <= c.node.end_line
    ]
    return alike[0] if len(alike) == 1 else next(iter(around), None)


def _fit(example: Example, failure: CaseResult) -> float:
    """How well an assertion explains a failure."""
    assertion, said = example.assertion, f"{failure.id} {failure.message}"
    path, _, line = failure.where.rpartition(":")
    sites = [site for site in (assertion.site, assertion.entry) if site.source.path == path and line.isdigit()]
    score = 3.0 * any(site.line <= int(line) <= site.end_line for site in sites)
    for nodes in (example.inputs[:20], example.expected[:20], scalars(assertion.row)[:20]):
        quoted = [re.search(rf"(?<![\w.]){re.escape(node.value[:40])}", said) is not None for node in nodes]
        score += sum(quoted) / len(quoted) if quoted else 0
    return score
