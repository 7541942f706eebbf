"""Writes the trace's markers into Python source."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from ast_grep_py import SgNode, SgRoot

from truegreen.languages.file_marker import FileMarker
from truegreen.languages.lowering import field_text, first_fault, parts, span
from truegreen.languages.markers import Marked, MarkRequest, Wrap, with_insertions

_STATEMENTS = {
    f"{name}_statement"
    for name in ("expression", "return", "raise", "assert", "delete", "pass", "break", "continue", "type_alias")
}
# The position of the condition among the node's named children.
_CONDITIONS = {"if_statement": 0, "elif_clause": 0, "while_statement": 0, "if_clause": 0, "conditional_expression": 1}
_KINDS = [*_STATEMENTS, *_CONDITIONS, "for_statement", "except_clause", "with_item", "function_definition"]
# The check may run linters before its tests.
_NO_LINTING = "\n# ruff: noqa\n# flake8: noqa\n# mypy: ignore-errors\n# pylint: skip-file\n"
_START = """\
import builtins, importlib.machinery, sys
for name, path in {modules!r}:
    sys.modules[name] = type(sys)(name)
    importlib.machinery.SourceFileLoader(name, path).exec_module(sys.modules[name])
builtins._truegreen = sys.modules[name].Runtime({folder!r})
"""


class PythonMarkers:
    alters = True
    alters_arguments = True

    def mark(self, request: MarkRequest) -> Marked:
        start = request.folder / "start.py"
        names = ("trace_values", "trace_answers", "trace_runtime")
        modules = [(f"_truegreen_{name}", str(Path(__file__).with_name(f"{name}.py"))) for name in names]
        start.write_text(_START.format(modules=modules, folder=str(request.folder)), encoding="utf-8")
        load = f'hasattr(__import__("builtins"), "_truegreen") or __import__("runpy").run_path({str(start)!a})'
        texts = {}
        for source in request.sources:
            root = SgRoot(source.text, "python").root()
            if not first_fault(root):
                wraps = list(_FileMarker(source, request).wraps(root))
                text = with_insertions(source.text, [*_loading(root, load), *wraps]) + _NO_LINTING
                texts[source.path] = text if wraps else source.text
        return Marked(texts, {"TRUEGREEN_PYTHON_TRACE": str(start)})


class _FileMarker(FileMarker):
    def wraps(self, root: SgNode) -> Iterator[Wrap]:
        around: list[tuple[int, str]] = []  # the end and name of each function around the node
        for node in root.find_all(any=[{"kind": kind} for kind in _KINDS]):
            (start, end), kind = span(node), node.kind()
            around = [one for one in around if one[0] > start]
            function = around[-1][1] if around else ""
            if kind == "function_definition":
                around.append((end, _qualified_name(node)))
                yield from self._function(node, around[-1][1])
            elif kind == "except_clause":
                yield from self._handler(node, function)
            elif kind == "with_item":
                yield from self._suppression(node, function)
            elif kind in _CONDITIONS:
                yield from self._condition(parts(node)[_CONDITIONS[kind]], function)
            elif kind == "for_statement" and (items := node.field("right")):
                if (n := self.site("statement", items, function)) is not None:
                    yield *span(items), f" _truegreen.hit({n}) or (", ")"
            elif not _is_string(node) and (n := self.site("statement", node, function)) is not None:
                yield start, end, f"_truegreen.hit({n}); ", ""

    def _function(self, node: SgNode, name: str) -> Iterator[Wrap]:
        parent = node.parent()
        whole = parent if parent and parent.kind() == "decorated_definition" else node
        if (n := self.site("function", whole, name)) is not None:
            yield *span(node), f"@_truegreen.function({n})\n{self._before(node)}", ""

    def _handler(self, node: SgNode, function: str) -> Iterator[Wrap]:
        first = parts(parts(node)[-1])[0]
        if (n := self.site("handler", node, function)) is not None:
            indent = self._before(first)
            separator = "; " if indent.strip() else f"\n{indent}"
            yield span(first)[0], span(node)[1], f"_truegreen.caught({n}){separator}", ""

    def _suppression(self, item: SgNode, function: str) -> Iterator[Wrap]:
        if re.match(r"(\w+\.)?suppress\(", item.text()) and (n := self.site("handler", item, function)) is not None:
            yield *span(item), "", f", _truegreen.catching({n})"

    def _condition(self, node: SgNode, function: str) -> Iterator[Wrap]:
        while node.kind() == "parenthesized_expression":
            node = parts(node)[0]
        if (n := self.site("condition", node, function)) is not None:
            yield *span(node), f" _truegreen.condition({n}, (", "))"
            for operand in parts(node) if node.kind() in ("boolean_operator", "not_operator") else ():
                yield from self._condition(operand, function)

    def _before(self, node: SgNode) -> str:
        """The text of the node's line, up to the node."""
        start, text = span(node)[0], self.source.text
        return text[text.rfind("\n", 0, start) + 1 : start]


def _qualified_name(function: SgNode) -> str:
    scopes = [one for one in function.ancestors() if one.kind() in ("class_definition", "function_definition")]
    return ".".join(field_text(one, "name") for one in (*reversed(scopes), function))


def _is_string(statement: SgNode) -> bool:
    inside = parts(statement) if statement.kind() == "expression_statement" else []
    return len(inside) == 1 and inside[0].kind() in ("string", "concatenated_string", "ellipsis")


def _loading(root: SgNode, load: str) -> Iterator[Wrap]:
    """Loads the runtime before the first statement that need not come first."""
    for node in parts(root):
        if not (_is_string(node) or node.kind() == "future_import_statement"):
            yield span(node)[0], span(root)[1] + 1, f"{load}  # fmt: skip\n# fmt: off\n", ""
            return


MARKERS = PythonMarkers()
