"""Writes the trace's markers into JavaScript and TypeScript source."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ast_grep_py import SgNode, SgRoot

from truegreen.languages.file_marker import FileMarker
from truegreen.languages.javascript.language import GRAMMARS
from truegreen.languages.lowering import field_text, first_fault, parts, span
from truegreen.languages.markers import Marked, MarkRequest, SiteKind, Wrap, with_insertions
from truegreen.languages.tree import Source

_DECLARED = {"function_declaration", "generator_function_declaration"}
_FUNCTIONS = {*_DECLARED, "function_expression", "generator_function", "arrow_function", "method_definition"}
_VARIABLES = {"lexical_declaration", "variable_declaration"}
_STATEMENTS = {*_VARIABLES, *(f"{name}_statement" for name in ("expression", "return", "throw", "break", "continue"))}
_BRANCHES = {"if_statement", "while_statement", "do_statement", "for_statement", "ternary_expression"}
_PAUSES = {"await_expression", "yield_expression"}
_KINDS = {*_FUNCTIONS, *_STATEMENTS, *_BRANCHES, *_PAUSES, "for_in_statement", "switch_statement", "catch_clause"}
_BLOCKS = {"program", "statement_block", "switch_case", "switch_default"}
# The field that names a function, in each kind of node that can hold one.
_BINDINGS = {
    "variable_declarator": "name",
    "pair": "key",
    "assignment_expression": "left",
    "field_definition": "property",
    "public_field_definition": "name",
}
_WRAPPERS = {"parenthesized_expression", "as_expression", "satisfies_expression"}
_CATCH = {"kind": "call_expression", "has": {"field": "function", "has": {"field": "property", "regex": "^catch$"}}}
_IMPORT = re.compile(r"""(const|let|var)\s[^=]+=\s*require\(["'][^()]*\)[.\w]*;?|super\s*\(.*""", re.DOTALL)
_HEAD = "// @ts-nocheck\n/* eslint-disable */\n"
# A declaration, so that it can be called before the file has loaded. Without a runtime, the markers do nothing.
_LOADER = """
function _truegreen() {
  if (_truegreen.found = _truegreen.found || globalThis.__truegreen) return _truegreen.found;
  try {
    return _truegreen.found = globalThis.process.getBuiltinModule("module").createRequire(START)(START);
  } catch (error) {
    var last = function () { return arguments[arguments.length - 1]; }, none = { begin: function () { return none; } };
    "hit condition caught handler returns threw pause yields resume end".replace(/\\w+/g, function (name) {
      none[name] = last;
    });
    return _truegreen.found = none;
  }
}
"""


class JavaScriptMarkers:
    alters = True

    def mark(self, request: MarkRequest) -> Marked:
        start = request.folder / "start.cjs"
        runtime = json.dumps(str(Path(__file__).with_name("trace_runtime.cjs")))
        start.write_text(f"module.exports = require({runtime}).install(__dirname);\n", encoding="utf-8")
        loader = _LOADER.replace("START", json.dumps(str(start)))
        texts = {}
        for source in request.sources:
            grammar = GRAMMARS.get(posixpath.splitext(source.path)[1], "javascript")
            root = SgRoot(source.text, grammar).root()
            if re.search(r"\.d\.[cm]?ts$", source.path):
                texts[source.path] = source.text
            elif not first_fault(root):
                wraps = list(_FileMarker(source, request, grammar != "javascript").wraps(root))
                top = shebang.end() if (shebang := re.match(r"\ufeff?(#!.*\n)?", source.text)) else 0
                text = with_insertions(source.text, [(top, len(source.text), _HEAD, loader), *wraps])
                texts[source.path] = text if wraps else source.text
        return Marked(texts, {"TRUEGREEN_NODE_TRACE": str(start)})


class _Scope(NamedTuple):
    end: int
    function: str  # the nearest one that has a name
    call: str  # the variable that holds the record of this function's call, if it is marked


class _FileMarker(FileMarker):
    def __init__(self, source: Source, request: MarkRequest, is_typed: bool) -> None:
        super().__init__(source, request)
        self._is_typed = is_typed
        self._scopes = [_Scope(len(source.text) + 1, "", "")]

    def wraps(self, root: SgNode) -> Iterator[Wrap]:
        kinds = [*_KINDS, *["ambient_declaration"] * self._is_typed]
        rules: list[Any] = [_CATCH, *({"kind": kind} for kind in kinds)]
        declared_until = 0
        for node in root.find_all(any=rules):
            start, end = span(node)
            while self._scopes[-1].end <= start:
                self._scopes.pop()
            if node.kind() == "ambient_declaration":
                declared_until = max(declared_until, end)
            elif start >= declared_until:
                yield from self._node(node, node.kind())

    def _node(self, node: SgNode, kind: str) -> Iterator[Wrap]:
        if kind in _FUNCTIONS:
            yield from self._function(node)
        elif kind in _STATEMENTS:
            yield from self._statement(node)
        elif kind in _BRANCHES:
            yield from self._condition(node.field("condition"))
        elif kind in _PAUSES:
            yield from self._pause(node)
        elif kind == "catch_clause":
            yield from self._handler(node)
        elif kind == "call_expression":
            for callback in parts(node.field("arguments"))[:1]:
                if callback.kind() in _FUNCTIONS and (n := self._site("handler", callback)) is not None:
                    yield *span(callback), f"_truegreen().handler({n}, ", ")"
        elif head := node.field("right") or next(iter(parts(node.field("value"))), None):
            if (call := self._scopes[-1].call) and _has_keyword(node, "await"):
                yield *span(head), f" {call}.pause((", "))"
            yield from self._expression(head)

    def _site(self, kind: SiteKind, node: SgNode, function: str = "") -> int | None:
        return self.site(kind, node, function or self._scopes[-1].function)

    def _function(self, node: SgNode) -> Iterator[Wrap]:
        body, own, around = node.field("body"), _name(node), self._scopes[-1].function
        name = ".".join(filter(None, (around, own)))
        n = self._site("function", node, name) if own and body and _fits_in_a_block(body) else None
        call = "" if n is None else f"_truegreen{n}"
        self._scopes.append(_Scope(span(node)[1], name, call))
        if not body:
            return
        if call:
            mode = "made" if _is_constructor(node) else "yielded" if _is_generator(node) else "returned"
            begin = f'var {call} = _truegreen().begin({n}, {_arguments(node)}, "{mode}"); try {{ '
            made = f";{call}.returns(this)" if mode == "made" else ""
            finish = f"if ({call}.end()) return {call}.value{' as never' * self._is_typed}"
            end = f"{made} }} catch (error) {{ throw {call}.threw(error) }} finally {{ {finish} }}"
            if body.kind() == "statement_block":
                yield _first_free_place(body), span(body)[1] - 1, f";{begin}", end
            else:
                yield *span(body), f"{{ {begin}return {call}.returns(", f"){end} }}"
        if body.kind() not in ("statement_block", *_FUNCTIONS):
            yield from self._expression(body)

    def _statement(self, node: SgNode) -> Iterator[Wrap]:
        parent = node.parent()
        whole = parent if parent and parent.kind() == "export_statement" else node
        holder = whole.parent()
        if holder and _is_step(node, holder) and (n := self._site("statement", whole)) is not None:
            braces = ("", "") if holder.kind() in _BLOCKS else ("{", "}")
            yield *span(whole), f"{braces[0]}_truegreen().hit({n}); ", braces[1]
        if node.kind() == "return_statement" and (call := self._scopes[-1].call):
            yield from ((*span(value), f" {call}.returns((", "))") for value in parts(node))

    def _expression(self, node: SgNode) -> Iterator[Wrap]:
        if (n := self._site("statement", node)) is not None:
            yield *span(node), f" (_truegreen().hit({n}), ", ")"

    def _condition(self, first: SgNode | None) -> Iterator[Wrap]:
        waiting = [first] if first else []
        while waiting:
            node = waiting.pop()
            if node.kind() in ("parenthesized_expression", "expression_statement"):
                waiting += parts(node)[:1]
            elif node.kind() not in ("empty_statement", ";") and (n := self._site("condition", node)) is not None:
                yield *span(node), f" _truegreen().condition({n}, (", "))"
                waiting += reversed(parts(node)) if field_text(node, "operator") in ("&&", "||", "!") else ()

    def _pause(self, node: SgNode) -> Iterator[Wrap]:
        """While a function waits, it does not count as running."""
        if call := self._scopes[-1].call:
            method = "yields" if node.kind() == "yield_expression" else "pause"
            yield *span(node), f" {call}.resume(", ")" if parts(node) else f" {call}.{method}(void 0))"
            yield from ((*span(value), f" {call}.{method}(", ")") for value in parts(node))

    def _handler(self, node: SgNode) -> Iterator[Wrap]:
        body, parameter, call = node.field("body"), node.field("parameter"), self._scopes[-1].call
        assert body
        (start, end), first = span(body), f"{call}.resume();" if call else ""
        if (n := self._site("handler", node)) is not None:
            if not parameter:
                yield start, end, "(_truegreenError) ", ""
            first += f"_truegreen().caught({n}, {_bound(parameter) if parameter else '_truegreenError'});"
        if first:
            yield start + 1, end, first, ""


def _is_step(statement: SgNode, holder: SgNode) -> bool:
    """False for an import, a directive, a definition of functions, and a part of a loop's head."""
    if holder.kind() == "for_statement" and span(statement)[1] < span(holder)[1]:
        return False
    values = parts(statement)
    if statement.kind() in _VARIABLES:
        values = [value for one in values if (value := one.field("value"))]
    elif statement.kind() == "expression_statement":
        if values[0].kind() in ("string", "internal_module"):
            return False
        values = [(one.kind() == "assignment_expression" and one.field("right")) or one for one in values]
    else:
        return True
    return any(value.kind() not in _FUNCTIONS for value in values) and not _IMPORT.fullmatch(statement.text())


def _name(function: SgNode) -> str:
    """A function's name, after that of its class. Empty if it is bound to no name."""
    holder = next(one for one in function.ancestors() if one.kind() not in _WRAPPERS)
    name = field_text(function, "name")
    if holder.kind() in _BINDINGS:
        bound = re.sub(
            r"^(module\.)?exports\b\.?|^this\.|\bprototype\.", "", field_text(holder, _BINDINGS[holder.kind()])
        )
        name = bound or name or "default"
    elif holder.kind() == "export_statement":
        name = name or "default"
    body = holder.parent() if holder.kind().endswith("field_definition") else holder
    owner = body.parent() if body and body.kind() == "class_body" else None
    return ".".join(filter(None, (_name(owner) if owner else "", name.strip("\"'"))))


def _arguments(function: SgNode) -> str:
    """An expression for the list of a call's arguments. For a method, the object comes first."""
    holder = function.parent()
    assert holder
    is_field = holder.kind().endswith("field_definition")
    is_member = (is_field or holder.kind() == "class_body") and not _is_constructor(function)
    is_method = is_member and not _has_keyword(holder if is_field else function, "static")
    if function.kind() == "arrow_function":
        single = function.field("parameter")
        given = ", ".join(map(_bound, [single] if single else parts(function.field("parameters"))))
        return f"[{'this' * is_method}], [{given}]"
    is_method = is_method or ".prototype." in field_text(holder, "left")
    return f"[{'this' * is_method}], arguments"


def _bound(pattern: SgNode) -> str:
    """An expression that puts together again what a parameter's pattern took apart."""
    kind = pattern.kind()
    if inner := pattern.field("pattern") or pattern.field("left"):
        return _bound(inner)
    if kind == "pair_pattern" and (key := pattern.field("key")) and (value := pattern.field("value")):
        return f"{'computed' if key.kind() == 'computed_property_name' else key.text()}: {_bound(value)}"
    if kind in ("object_pattern", "array_pattern"):
        return ", ".join(map(_bound, parts(pattern))).join("{}" if kind == "object_pattern" else "[]")
    return f"...{_bound(parts(pattern)[0])}" if kind == "rest_pattern" else pattern.text()


def _first_free_place(body: SgNode) -> int:
    """The offset after a body's directives and its call of `super`, which compilers want at the top level."""
    place, in_directives = span(body)[0] + 1, True
    for statement in parts(body):
        inside = parts(statement)[0] if statement.kind() == "expression_statement" else statement
        in_directives = in_directives and inside.kind() == "string"
        if in_directives or (inside.kind() == "call_expression" and field_text(inside, "function") == "super"):
            place = span(statement)[1]
    return place


def _fits_in_a_block(body: SgNode) -> bool:
    """A function's body may declare the name of an inner function twice, but a `try` block may not."""
    statements = parts(body)
    functions = [field_text(one, "name") for one in statements if one.kind() in _DECLARED]
    variables = {field_text(v, "name") for one in statements if one.kind() in _VARIABLES for v in parts(one)}
    return len(set(functions) - variables) == len(functions)


def _has_keyword(node: SgNode, keyword: str) -> bool:
    return any(child.kind() == keyword for child in node.children())


def _is_constructor(function: SgNode) -> bool:
    return function.kind() == "method_definition" and field_text(function, "name") == "constructor"


def _is_generator(function: SgNode) -> bool:
    return _has_keyword(function, "*")


MARKERS = JavaScriptMarkers()
