"""Tells whether a failing test says anything about the project's code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from truegreen.core.change import Edits
from truegreen.judge.challenge.running import HANGS
from truegreen.judge.code import Code, called_names, named_definitions
from truegreen.judge.testdiff.evaluation import Assertion, Evaluation
from truegreen.languages.base import Case
from truegreen.languages.source_text import imported_data, printed_names, reads_source_text, uses_file, waits
from truegreen.languages.traps import trap_in
from truegreen.languages.tree import Node, Source, is_literal, walk
from truegreen.runners.results import CaseResult

TRAP_MESSAGE = "truegreen-reached-this-function"


class WrittenTest:
    """The syntax of one failing test. Where it cannot be found or read, no question is answered with yes."""

    def __init__(self, code: Code, failure: CaseResult) -> None:
        self._code = code
        self._path = failure.path or ""
        self._hangs = failure.message == HANGS
        self._module = code.tests_in(failure.path) if failure.path else None
        cases = self._module.cases if self._module else []
        line = failure.line if failure.where.startswith(f"{failure.path}:") else 0
        found = [case for case in cases if case.node.line <= line <= case.node.end_line]
        found = found or [case for case in cases if case.name[-1:] == failure.name[-1:]]
        self._case: Case | None = next(iter(found), None)
        self._evaluation = code.trace(self._module, self._case) if self._module and self._case else Evaluation()
        assertions = self._evaluation.assertions
        self._failing = [one for one in assertions if one.entry.line <= line <= one.entry.end_line] or assertions[-1:]
        self._nodes = [*(node for one in assertions for node in one.claim.nodes), *self._evaluation.steps]

    def reads_source(self, is_source_name: Callable[[str], bool]) -> bool:
        return self._reads_source(self._nodes, is_source_name)

    def fails_on_source(self, is_source_name: Callable[[str], bool]) -> bool:
        """Whether the assertion that failed is about the source's text."""
        return self._reads_source([node for one in self._failing for node in one.claim.nodes], is_source_name)

    def _reads_source(self, nodes: list[Node], is_source_name: Callable[[str], bool]) -> bool:
        suffixes = self._module.language.suffixes if self._module else ()
        printed = printed_names(nodes)
        prints_function = bool(printed) and any(self._code.definitions(printed, suffixes))
        return prints_function or reads_source_text(nodes, is_source_name)

    def uses_project_file(self, is_project_name: Callable[[str], bool]) -> bool:
        """Whether it runs one of the project's scripts or loads one of its data files, which no trap can show."""
        if not self._module:
            return False
        language = self._module.language
        data = imported_data(language.parse(Source(self._path, self._code.text(self._path))), is_project_name)
        written = {node.text for one in self._failing for node in walk(one.site) if node.kind == "name"}
        return not written.isdisjoint(data) or uses_file(self._nodes, language.suffixes, is_project_name)

    def always_fails(self) -> bool:
        """Whether it failed on an assertion that no code could satisfy, or ran out of time by its own doing."""
        if self._hangs and self._module:
            return waits(case.func for case in self._module.cases)
        return any(_is_constant(one) or self._is_outright(one) for one in self._failing)

    def _is_outright(self, assertion: Assertion) -> bool:
        """Whether this is a plain "fail here" that the test has no way around."""
        if assertion.claim.relation != "unreached" or assertion.conditions or not self._case:
            return False
        # An inner function may be what catches an expected error.
        return not any(node.kind in ("try", "with", "return", "jump", "func") for node in walk(self._case.func.body))

    def called_functions(self) -> list[Node]:
        """The project's functions and classes that it calls by name."""
        suffixes = self._module.language.suffixes if self._module else ()
        return list(self._code.definitions(called_names(*self._nodes), suffixes)) if suffixes else []

    def compares_project_value(self, sources: Sequence[str]) -> bool:
        """Whether it asserts on a constant or table that one of these files defines, which no function need compute."""
        nodes = walk(*(node for one in self._failing for node in one.claim.nodes))
        names = {part for node in nodes if node.kind in ("name", "attr") for part in node.value.split(".") if part}
        roots = list(map(self._code.source, sources))
        names -= {name for root in roots for name, node in named_definitions(root) if node.kind == "func"}
        return any(name in names for root in roots for name in _value_names(root))


def _value_names(node: Node) -> Iterator[str]:
    """The names that are given a value outside any function: constants, and the keys of exported tables."""
    if node.kind in ("assign", "pair") and node.right.kind != "func":
        yield node.left.value.rpartition(".")[2]
    for kid in node.kids if node.kind != "func" else ():
        yield from _value_names(kid)


def _is_constant(assertion: Assertion) -> bool:
    site, claim = assertion.site, assertion.claim
    written_here = all(site.start <= node.start and node.end <= site.end for node in claim.nodes if node)
    if assertion.conditions or not claim.subject or not written_here:
        return False
    differs_from_itself = claim.relation == "not equal" and claim.subject.key == claim.expected.key
    return differs_from_itself or all(is_literal(node) for node in claim.nodes if node)


def with_traps(code: Code, roots: Iterable[Node]) -> Edits:
    """Edits that make every function under `roots` fail as soon as it is called."""
    places: dict[str, dict[int, str]] = {}
    for function in (node for node in walk(*roots) if node.kind == "func"):
        if found := trap_in(function, TRAP_MESSAGE):
            places.setdefault(function.source.path, {})[found[0]] = found[1]
    edits = {}
    for path, insertions in places.items():
        text, offsets = code.text(path), sorted(insertions)
        pieces = (
            text[start:end] + insertions.get(end, "")
            for start, end in zip([0, *offsets], [*offsets, len(text)], strict=True)
        )
        edits[path] = code.encoded(path, "".join(pieces))
    return edits
