"""Writes the trace's markers into Java source. Each marked package gets its own copy of the runtime."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from ast_grep_py import SgNode, SgRoot

from truegreen.core.text import decode
from truegreen.languages.file_marker import FileMarker
from truegreen.languages.lowering import field_text, first_fault, parts, span
from truegreen.languages.markers import Marked, MarkRequest, Wrap, with_insertions
from truegreen.languages.tree import Source

_STATEMENTS = {
    "local_variable_declaration",
    *(f"{name}_statement" for name in ("expression", "return", "throw", "assert", "break", "continue", "yield")),
}
_BRANCHES = {"if_statement", "while_statement", "do_statement", "for_statement", "ternary_expression"}
_FUNCTIONS = {"method_declaration", "constructor_declaration", "compact_constructor_declaration"}
_TYPES = {"class_declaration", "interface_declaration", "enum_declaration", "record_declaration"}
_VALUES = {"field_declaration", "constant_declaration", "enum_constant"}
_KINDS = [*_STATEMENTS, *_BRANCHES, *_FUNCTIONS, *_VALUES, "enhanced_for_statement", "catch_clause"]
_BLOCKS = ("block", "constructor_body", "switch_block_statement_group")
_PRIMITIVES = ("boolean", "int", "long", "float", "double")
_DEFAULTS = {**dict.fromkeys(_PRIMITIVES, "0"), "boolean": "false", "void": ""}
# `return 1;` is narrowed to these, but an argument is not.
_NARROW = ("byte", "short", "char", "Byte", "Short", "Character")
# The package may have classes of its own with these names.
_SHADOWED = ("Character", "Class", "Enum", "Error", "Number", "System", "Thread")
# Maven runs these plug-ins before the tests, and marked code would not pass them.
_MAVEN_OPTIONS = ".mvn/jvm.config"
_NO_LINTING = ("checkstyle", "rat", "license", "spotless.check", "fmt", "spring-javaformat", "pmd", "animal.sniffer")


class JavaMarkers:
    alters = True

    def mark(self, request: MarkRequest) -> Marked:
        tests = [Source(path, decode(request.files.read(path) or b"")) for path in request.tests]
        runtimes: dict[tuple[str, str], str] = {}  # the class's name, by folder and package
        texts = {}
        for source in (*tests, *request.sources):
            root = SgRoot(source.text, "java").root()
            if first_fault(root):
                continue
            package = next((node.text() for node in parts(root) if node.kind() == "package_declaration"), "")
            folder = posixpath.dirname(source.path)
            runtime = runtimes.setdefault((folder, package), f"Truegreen{len(runtimes)}")
            marker = _JavaFileMarker(source, request, runtime)
            names = {case.name for case in request.cases_in(source.path)} if source in tests else None
            wraps = list(marker.sites(root) if names is None else marker.tests(root, names))
            texts[source.path] = with_insertions(source.text, wraps)
            if wraps:
                texts |= _runtime(folder, package, runtime, request.folder)
        if texts and request.files.size("pom.xml"):
            options = decode(request.files.read(_MAVEN_OPTIONS) or b"")
            texts[_MAVEN_OPTIONS] = "\n".join([options.rstrip(), *(f"-D{name}.skip=true" for name in _NO_LINTING), ""])
        return Marked(texts)


def _runtime(folder: str, package: str, name: str, events: Path) -> dict[str, str]:
    texts, imports = {}, "".join(f"import java.lang.{one};\n" for one in _SHADOWED)
    for file in Path(__file__).parent.glob("TruegreenTrace*.java"):
        code = file.read_text(encoding="utf-8").replace("TruegreenTrace", name)
        path = posixpath.join(folder, file.name.replace("TruegreenTrace", name))
        texts[path] = f"{package}\n{imports}" + code.replace('"FOLDER"', json.dumps(str(events)))
    return texts


class _JavaFileMarker(FileMarker):
    def __init__(self, source: Source, request: MarkRequest, runtime: str) -> None:
        super().__init__(source, request)
        self._runtime = runtime

    def tests(self, root: SgNode, names: set[tuple[str, ...]]) -> Iterator[Wrap]:
        for method in root.find_all(kind="method_declaration"):
            if (name := _name(method)) in names and (body := method.field("body")):
                test = json.dumps(json.dumps({"path": self.source.path, "name": name}))
                start, end = (f"{self._runtime}.test({one});" for one in (test, "null"))
                yield *span(body), f"{{ {start} try ", f" finally {{ {end} }} }}"

    def sites(self, root: SgNode) -> Iterator[Wrap]:
        for node in root.find_all(any=[{"kind": kind} for kind in _KINDS]):
            kind, function = node.kind(), ".".join(_name(node))
            if kind == "method_declaration":
                yield from self._method(node, function)
            elif kind in _FUNCTIONS or kind in _VALUES:
                self.definition(node)
            elif kind == "catch_clause":
                yield from self._handler(node, function)
            elif kind not in _BRANCHES:
                yield from self._statement(node, function)
            elif condition := node.field("condition"):
                yield from self._condition(condition, function)

    def _statement(self, node: SgNode, function: str) -> Iterator[Wrap]:
        parent, head = node.parent(), node.field("value") if node.kind() == "enhanced_for_statement" else node
        place = parent.kind() if parent else ""
        is_header = place == "for_statement" and node.kind() == "local_variable_declaration"
        if head is None or is_header or place in ("switch_rule", "labeled_statement", "program"):
            return
        if (n := self.site("statement", head, function)) is not None:
            hit = f"{self._runtime}.hit({n}); "
            yield (*span(node), hit, "") if place in _BLOCKS else (*span(node), f"{{ {hit}", " }")

    def _condition(self, node: SgNode, function: str) -> Iterator[Wrap]:
        while node.kind() == "parenthesized_expression":
            node = parts(node)[0]
        if _may_be_wrapped(node) and (n := self.site("condition", node, function)) is not None:
            yield *span(node), f" {self._runtime}.condition({n}, ", ")"
        for operand in parts(node) if field_text(node, "operator") in ("&&", "||", "!") else ():
            yield from self._condition(operand, function)

    def _handler(self, node: SgNode, function: str) -> Iterator[Wrap]:
        error, body = field_text(parts(node)[0], "name"), node.field("body")
        if body and error not in ("", "_") and (n := self.site("handler", node, function)) is not None:
            yield span(body)[0] + 1, span(body)[1], f" {self._runtime}.caught({n}, {error}); ", ""

    def _method(self, node: SgNode, name: str) -> Iterator[Wrap]:
        body, returns = node.field("body"), " ".join(field_text(node, "type").split())
        if not body or node.field("dimensions") or returns in _NARROW or re.search("//|@", returns):
            self.definition(node)
            return
        if (n := self.site("function", node, name)) is None:
            return
        call, kind = f"truegreen{n}", f"{self._runtime}Call"
        any_list = str(bool(re.match(r"(java\.util\.)?(List|Collection|Iterable|ArrayList)\b", returns))).lower()
        arguments = ", ".join(_parameters(node))
        before = f"{{ {kind} {call} = new {kind}({n}, {any_list}, new java.lang.Object[] {{{arguments}}}); try "
        caught = f"if ({call}.raises({call}Error)) throw {call}Error; return {_DEFAULTS.get(returns, 'null')};"
        after = f" catch (java.lang.Throwable {call}Error) {{ {caught} }} finally {{ {call}.end(); }} }}"
        yield *span(body), before, after
        give = f"returns{returns.title()}" if returns in _PRIMITIVES else f"<{returns}>returns"
        for statement in body.find_all(kind="return_statement"):
            around = next(one for one in statement.ancestors() if one.kind() in (*_FUNCTIONS, "lambda_expression"))
            if parts(statement) and span(around) == span(node):
                yield *span(parts(statement)[0]), f" {call}.{give}(", ")"


def _name(node: SgNode) -> tuple[str, ...]:
    """The names of the types and the function around a node, or of the node itself. Empty outside any function."""
    scopes = [one for one in (node, *node.ancestors()) if one.kind() in _FUNCTIONS or one.kind() in _TYPES]
    if not scopes or scopes[0].kind() not in _FUNCTIONS:
        return ()
    return tuple(field_text(one, "name") for one in reversed(scopes))


def _parameters(method: SgNode) -> Iterator[str]:
    modifiers = [word.text() for part in parts(method) if part.kind() == "modifiers" for word in part.children()]
    if "static" not in modifiers:
        yield "this"
    for parameter in parts(method.field("parameters")):
        if name := field_text(parts(parameter)[-1] if parameter.kind() == "spread_parameter" else parameter, "name"):
            yield name


def _may_be_wrapped(condition: SgNode) -> bool:
    """False if the compiler learns from the condition: that it is constant, or that it gives a variable a value."""
    inside = condition.find_all(any=[{"kind": kind} for kind in ("assignment_expression", "instanceof_expression")])
    if any(not node.field("right") or node.field("name") or node.field("operator") for node in inside):
        return False
    names = (node.text() for node in condition.find_all(kind="identifier"))
    return any(name[0].islower() for name in names) or condition.find(kind="this") is not None


MARKERS = JavaMarkers()
