"""Writes the trace's markers into Go source and tests. The runtime is added to each module as a package of its own."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ast_grep_py import SgNode, SgRoot

from truegreen.core.text import decode
from truegreen.languages.file_marker import FileMarker
from truegreen.languages.lowering import field_text, first_fault, parts, span
from truegreen.languages.markers import Marked, MarkRequest, SiteKind, Wrap, with_insertions
from truegreen.languages.tree import Source

_PACKAGE = "_truegreen"  # patterns such as ./... leave out a folder whose name starts so
_SIMPLE = ("expression", "send", "inc", "dec", "assignment", "return", "go", "defer", "break", "continue", "goto")
_STATEMENTS = {"short_var_declaration", "var_declaration", *(f"{name}_statement" for name in _SIMPLE)}
_HEADED = {"for_statement", "expression_switch_statement", "type_switch_statement"}
_FUNCTIONS = {"function_declaration", "method_declaration"}
_RECOVER = {"kind": "call_expression", "regex": r"^recover\(\)$"}
_ERROR_NAME = re.compile(r"e|\w?err\d*|err[A-Z]\w*|\w+Err(or)?")


class GoMarkers:
    alters = True

    def mark(self, request: MarkRequest) -> Marked:
        texts: dict[str, str] = {}
        tests = [path for path in request.tests if path.endswith("_test.go")]
        sources = {path: Source(path, decode(request.files.read(path) or b"")) for path in tests}
        sources |= {source.path: source for source in request.sources}
        for path, source in sources.items():
            root, module = SgRoot(source.text, "go").root(), _module_of(path, request)
            clause = root.find(kind="package_clause")
            if not module or not clause or first_fault(root) or {"vendor", "testdata"} & set(path.split("/")):
                continue
            wraps = list(_test_wraps(root, path) if path in tests else _FileMarker(source, request).wraps(root))
            if wraps:
                wraps.append((*span(clause), "", f'; import {_PACKAGE} "{module[1]}/{_PACKAGE}"'))
                texts |= _runtime(*module, request.folder)
            texts[path] = with_insertions(source.text, wraps)
        return Marked(texts)


def _module_of(path: str, request: MarkRequest) -> tuple[str, str] | None:
    """The folder and name of the module that a file is in."""
    while path:
        path = posixpath.dirname(path)
        if manifest := request.files.read(posixpath.join(path, "go.mod")):
            named = re.search(r'^\s*module\s+"?([^\s"]+)', decode(manifest), re.MULTILINE)
            return (path, named[1]) if named else None
    return None


def _runtime(folder: str, module: str, events: Path) -> dict[str, str]:
    files = {path.name: path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("trace_*.go")}
    constants = ", ".join(json.dumps(text, ensure_ascii=False) for text in (str(events), module))
    files["settings.go"] = f"package truegreen\n\nconst folder, module = {constants}\n"
    return {posixpath.join(folder, _PACKAGE, name): text for name, text in files.items()}


def _test_wraps(root: SgNode, path: str) -> Iterator[Wrap]:
    """Reports the start of each test, subtest and example, and runs the trials before any of them."""
    quoted = json.dumps(path, ensure_ascii=False)
    yield 0, span(root)[1], "", f"\nvar _ = {_PACKAGE}.RunTrials({quoted})\n"
    for function in root.find_all(any=[{"kind": "function_declaration"}, {"kind": "func_literal"}]):
        body, parameters, name = (
            function.field("body"),
            parts(function.field("parameters")),
            field_text(function, "name"),
        )
        if not body:
            continue
        start, end = span(body)
        if not parameters and name.startswith("Example"):
            yield start + 1, end, f'defer {_PACKAGE}.Example("{name}", {quoted})();', ""
        elif len(parameters) == 1 and re.fullmatch(r"\*testing\.[TF]", field_text(parameters[0], "type")):
            names, naming = _named(parameters, "T")
            yield from naming
            yield start + 1, end, f"{_PACKAGE}.Test({names[0]}, {quoted});", ""


def _named(declarations: list[SgNode], prefix: str) -> tuple[list[str], list[Wrap]]:
    """The names of parameters or results, and the wraps that name those that have none."""
    names: list[str] = []
    wraps: list[Wrap] = []
    for declaration in declarations:
        given = declaration.field_children("name") if declaration.kind() == "parameter_declaration" else []
        for one in given or [declaration]:
            new = f"{_PACKAGE}{prefix}{len(names)}"
            names.append(one.text() if given and one.text() != "_" else new)
            if names[-1] == new:
                wraps.append((*span(one), "", new[1:]) if given else (*span(one), f"{new} ", ""))
    return names, wraps


class _FileMarker(FileMarker):
    def __init__(self, source: Source, request: MarkRequest) -> None:
        super().__init__(source, request)
        self._function = ""

    def wraps(self, root: SgNode) -> Iterator[Wrap]:
        rules: list[Any] = [_RECOVER, *({"kind": kind} for kind in (*_STATEMENTS, *_HEADED, "if_statement"))]
        for top in parts(root):
            self._function = _name(top) if top.kind() in _FUNCTIONS else ""
            if self._function:
                yield from self._call(top)
            elif top.kind() in ("const_declaration", "var_declaration", "type_declaration"):
                self.definition(top)
            for node in top.find_all(any=rules):
                if node.kind() in _STATEMENTS:
                    yield from self._statement(node, *span(node))
                elif node.kind() in _HEADED:
                    yield from self._head(node)
                elif node.kind() == "if_statement":
                    yield from self._condition(node.field("condition"))
                    yield from self._handler(node)
                else:
                    yield from self._recovery(node)

    def _site(self, kind: SiteKind, start: int, end: int) -> int | None:
        return self.site_between(kind, start, end, self._function)

    def _call(self, function: SgNode) -> Iterator[Wrap]:
        body, result = function.field("body"), function.field("result")
        if not body or (n := self._site("function", *span(function))) is None:
            return
        declared = [*parts(function.field("receiver")), *parts(function.field("parameters"))]
        given = [name.text() for one in declared for name in one.field_children("name") if name.text() != "_"]
        is_bare = result and result.kind() != "parameter_list"
        if result and is_bare:
            yield *span(result), "(", ")"
        names, naming = _named([result] if result and is_bare else parts(result), "Result")
        yield from naming
        arguments, results = ", ".join([str(n), *given]), ", ".join(f"&{name}" for name in names)
        yield span(body)[0] + 1, span(body)[1], f"defer {_PACKAGE}.Begin({arguments}).End({results});", ""

    def _statement(self, node: SgNode, start: int, end: int) -> Iterator[Wrap]:
        holder = node.parent()
        if holder and holder.kind() == "statement_list" and (n := self._site("statement", start, end)) is not None:
            yield *span(node), f"{_PACKAGE}.Hit({n}); ", ""

    def _head(self, node: SgNode) -> Iterator[Wrap]:
        """The head of a loop or a switch."""
        body = node.field("body") or next(child for child in node.children() if child.kind() == "{")
        yield from self._statement(node, span(node)[0], span(body)[0])
        if node.kind() == "for_statement":
            for clause in parts(node)[:-1]:
                if clause.kind() != "range_clause":
                    yield from self._condition(clause.field("condition") if clause.kind() == "for_clause" else clause)
        elif node.kind() == "expression_switch_statement" and not node.field("value"):
            for case in parts(node):
                for value in parts(case.field("value")) if case.kind() == "expression_case" else ():
                    yield from self._condition(value)

    def _condition(self, first: SgNode | None) -> Iterator[Wrap]:
        for node in _with_operands(first):
            if (n := self._site("condition", *span(node))) is not None:
                # A comparison has no type of its own, so it fits beside an operand of any boolean type.
                yield *span(node), f" ({_PACKAGE}.Condition({n}, bool(", ")) == true)"

    def _handler(self, branch: SgNode) -> Iterator[Wrap]:
        """A block that is chosen by testing an error. The runtime reports it only if there was an error."""
        condition = branch.field("condition")
        tested = (one.text() for node in _with_operands(condition) for one in _tested_values(node))
        error = next(filter(_ERROR_NAME.fullmatch, tested), None)
        is_reversed = condition and re.search(rf"\b{error}\s*==\s*nil\b", condition.text())
        block = branch.field("alternative" if is_reversed else "consequence")
        if error and block and block.kind() == "block":
            start, end = span(block)
            if (n := self._site("handler", span(branch)[0], end)) is not None:
                yield start + 1, end, f"{_PACKAGE}.Caught({n}, {error});", ""

    def _recovery(self, call: SgNode) -> Iterator[Wrap]:
        around = next((one for one in call.ancestors() if one.kind() in ("func_literal", *_FUNCTIONS)), call)
        if (n := self._site("handler", *span(around))) is not None:
            yield *span(call), f"{_PACKAGE}.Recovered({n}, ", ")"


def _with_operands(condition: SgNode | None) -> Iterator[SgNode]:
    """A condition, and each operand of its and, or, not."""
    waiting = [condition] if condition else []
    while waiting:
        node = waiting.pop()
        if node.kind() != "parenthesized_expression":
            yield node
        if node.kind() == "parenthesized_expression" or field_text(node, "operator") in ("&&", "||", "!"):
            waiting += reversed(parts(node))


def _tested_values(node: SgNode) -> list[SgNode]:
    """The operands of a comparison, or the first argument of a call such as `errors.Is`."""
    if node.kind() == "call_expression":
        return parts(node.field("arguments"))[:1]
    return parts(node) if field_text(node, "operator") in ("==", "!=") else []


def _name(function: SgNode) -> str:
    receiver = function.field("receiver")
    owner = receiver.find(kind="type_identifier") if receiver else None
    return f"{owner.text()}.{field_text(function, 'name')}" if owner else field_text(function, "name")


MARKERS = GoMarkers()
