"""Writes the trace's markers into Rust source. No line moves, since tests may share a file with it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from ast_grep_py import SgNode, SgRoot

from truegreen.core.text import decode
from truegreen.languages.file_marker import FileMarker
from truegreen.languages.lowering import field_text, first_fault, parts, span
from truegreen.languages.markers import Marked, MarkRequest, Wrap, with_insertions
from truegreen.languages.rust.inline_tests import FOR_TESTS
from truegreen.languages.rust.own_types import implementations
from truegreen.languages.tree import Source

_IS_TEST = re.compile(r"#\[\s*(\w+::)*(test|rstest|test_case|quickcheck)\b")
_CONSTANTS = {"const_item", "static_item", "const_block", "array_type", "type_arguments", "enum_item"}
_COMPOUND = {"block", "unsafe_block", "loop_expression", "label"}
_HEADS = {"for_expression": "value", "match_expression": "value"}
_BRANCHES = ("if_expression", "while_expression")
# A project may deny any of these. One that it forbids cannot be allowed, so the list has only what the runtime needs.
_ALLOWED = (
    "unknown_lints, warnings, unused, unreachable_pub, rust_2018_idioms, unused_qualifications, unused_results, "
    "deprecated, single_use_lifetimes, let_underscore_drop, deprecated_in_future, rust_2024_compatibility, clippy::all"
)


class RustMarkers:
    alters = True

    def mark(self, request: MarkRequest) -> Marked:
        sources = {source.path: source for source in request.sources}
        tests = {path: Source(path, decode(request.files.read(path) or b"")) for path in request.tests}
        texts = {}
        for index, (path, source) in enumerate((tests | sources).items()):
            root = SgRoot(source.text, "rust").root()
            if first_fault(root):
                continue
            marker = _RustFileMarker(source, request, f"_truegreen_{index}")
            wraps = list(marker.items(root, (), in_source=path in sources))
            runtime = _runtime(marker, request.folder, several_files=len(sources) > 1) if wraps else ""
            texts[path] = with_insertions(source.text, wraps) + runtime
        # With one test at a time, other threads and processes can tell which test they belong to.
        return Marked(texts, {"RUST_TEST_THREADS": "1"})


def _runtime(marker: _RustFileMarker, folder: Path, *, several_files: bool) -> str:
    names = ("runtime", "calls", "values", "answers") if marker.has_calls else ("runtime",)
    code = "".join(Path(__file__).with_name(f"trace_{name}.rs").read_text(encoding="utf-8") for name in names)
    settings = f"const FOLDER: &str = {_string(str(folder))}; const SEVERAL_FILES: bool = {str(several_files).lower()};"
    return f"\n#[allow({_ALLOWED})]\nmod {marker.module} {{\n{settings}\n{code}}}\n"


class _RustFileMarker(FileMarker):
    def __init__(self, source: Source, request: MarkRequest, module: str) -> None:
        super().__init__(source, request)
        self.module = module
        self.has_calls = False
        self.gives_answers = request.gives_answers

    def items(self, parent: SgNode, modules: tuple[str, ...], *, in_source: bool, owner: str = "") -> Iterator[Wrap]:
        """The markers for a file, or for the body of a module, `impl` or trait."""
        for item, attributes in _with_attributes(parent):
            kind, body, name = item.kind(), item.field("body"), field_text(item, "name")
            is_source = in_source and not FOR_TESTS.search(attributes)
            runtime = ("super::" * len(modules) or "self::") + self.module
            if body and kind == "mod_item":
                yield from self.items(body, (*modules, name), in_source=is_source)
            elif body and kind in ("impl_item", "trait_item"):
                written = name or field_text(item, "type").partition("<")[0]
                yield from self.items(body, modules, in_source=is_source, owner=f"{written}.")
            elif body and kind == "function_item" and _IS_TEST.search(attributes):
                names = f"{_string(self.source.path)}, {_string('::'.join((*modules, name)))}"
                inner = [part for part in parts(body) if part.kind() == "inner_attribute_item"]
                start = span(inner[-1])[1] if inner else span(body)[0] + 1
                yield start, span(body)[1], f" let _truegreen_test = {runtime}::test({names});", ""
            elif body and kind == "function_item" and is_source and "const" not in _modifiers(item):
                yield from self._function(item, body, attributes, owner + name, runtime)
                yield from self._inside(body, owner + name, runtime)
            elif is_source and kind not in ("use_declaration", "mod_item", "inner_attribute_item"):
                self.definition(item)
                if kind in ("struct_item", "enum_item") and self.gives_answers:
                    blocks = implementations(item, attributes, runtime, self.source.text)
                    self.has_calls |= bool(blocks)
                    yield *span(item), "", "".join(f" #[allow({_ALLOWED})] {block}" for block in blocks)

    def _function(self, node: SgNode, body: SgNode, attributes: str, name: str, runtime: str) -> Iterator[Wrap]:
        """The body becomes a closure, so that every way out of it is seen, `?` and macros included."""
        returns = " ".join(field_text(node, "return_type").split()) or "()"
        stays = "async" in _modifiers(node) or "track_caller" in attributes or re.search(r"^!|\bimpl\b|//", returns)
        if stays or any(part.kind() == "inner_attribute_item" for part in parts(body)):
            self.definition(node)
            return
        if (n := self.site("function", node, name)) is None:
            return
        self.has_calls = True
        shown = "".join(f"_texts.push({runtime}::of(&{one}).text()); " for one in _parameters(node))
        look = f"|_value| {runtime}::either({runtime}::of(_value).answer(), || {runtime}::of(_value).text())"
        wrong = (
            f"|_value| {{ #[allow(unused_imports)] use {runtime}::Alterable as _; {runtime}::of_any(_value).ways() }}"
        )
        before = f"{{ {runtime}::begin({n}, |_texts| {{ {shown}}}).run(move || -> {returns} "
        yield *span(body), before, f", {look}, {wrong}) }}"

    def _inside(self, body: SgNode, function: str, runtime: str) -> Iterator[Wrap]:
        """The statements and conditions of a function, without what the compiler must evaluate."""
        waiting = [body]
        while waiting:
            node = waiting.pop()
            kind = node.kind()
            if kind in _CONSTANTS or kind == "mod_item" or "const" in _modifiers(node):
                continue
            waiting += parts(node)[:1] if kind == "array_expression" and node.field("length") else parts(node)
            if kind == "block":
                for statement, attributes in _with_attributes(node):
                    place = None if attributes else _place(statement)
                    if place and (n := self.site("statement", place, function)) is not None:
                        yield *span(statement), f"{runtime}::hit({n}); ", ""
            elif kind == "match_arm" and (value := node.field("value")) and (place := _place(value)):
                if (n := self.site("statement", place, function)) is not None:
                    yield *span(value), f"{{ {runtime}::hit({n}); ", " }"
            elif kind in (*_BRANCHES, "match_pattern") and (condition := node.field("condition")):
                yield from self._condition(condition, function, runtime)

    def _condition(self, node: SgNode, function: str, runtime: str) -> Iterator[Wrap]:
        while node.kind() == "parenthesized_expression":
            node = parts(node)[0]
        binds = node.kind() in ("let_condition", "let_chain")
        if not binds and (n := self.site("condition", node, function)) is not None:
            yield *span(node), f" {runtime}::condition({n}, ", ")"
        # The operand of `!` need not be a bool.
        negated = node.kind() == "unary_expression" and node.text().startswith("!(")
        inner = parts(parts(node)[0])[0] if negated and parts(node)[0].kind() == "parenthesized_expression" else node
        if inner.kind() == "let_chain" or field_text(inner, "operator") in ("&&", "||"):
            for operand in parts(inner):
                yield from self._condition(operand, function, runtime)


def _place(statement: SgNode) -> SgNode | None:
    """What a marker before this statement stands for: itself or its head. None if its parts have their own."""
    node = parts(statement)[0] if statement.kind() == "expression_statement" and parts(statement) else statement
    kind = node.kind()
    if kind in _BRANCHES:
        condition = node.field("condition")
        return condition if condition and condition.kind() == "let_condition" else None
    if kind in _HEADS:
        return node.field(_HEADS[kind])
    is_item = kind.endswith(("_item", "_definition")) or kind in ("use_declaration", "extern_crate_declaration")
    return None if is_item or kind in _COMPOUND else statement


def _with_attributes(parent: SgNode) -> Iterator[tuple[SgNode, str]]:
    attributes = ""
    for node in parts(parent):
        if node.kind() == "attribute_item":
            attributes += node.text()
        else:
            yield node, attributes
            attributes = ""


def _modifiers(node: SgNode) -> list[str]:
    inside = parts(node) if node.kind() == "function_item" else []
    return [word for part in inside if part.kind() == "function_modifiers" for word in part.text().split()]


def _parameters(function: SgNode) -> Iterator[str]:
    """The parameters that are one name, and are always compiled."""
    for parameter, attributes in _with_attributes(function.field("parameters") or function):
        name = "self" if parameter.kind() == "self_parameter" else field_text(parameter, "pattern")
        if not attributes and re.fullmatch(r"(r#)?\w+", name) and name != "_":
            yield name


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


MARKERS = RustMarkers()
