"""Rust, with the built-in test harness, rstest and test-case."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from truegreen.languages.base import FAIL, Case, Claim, Effect, Language, Skip
from truegreen.languages.claims import other_matcher, related, tolerance
from truegreen.languages.rust.doctests import doctests
from truegreen.languages.rust.syntax import RustLowering
from truegreen.languages.tree import NOTHING, Node, Source, dotted, is_literal, last_name, positional

_TEST_MARKS = frozenset({"test", "rstest", "test_case", "wasm_bindgen_test", "quickcheck"})
_QUIET = _TEST_MARKS | {"println!", "eprintln!", "print!", "dbg!", "allow", "expect", "track_caller", "case", "deny"}
_RELATIONS = {"assert!": "truthy", "assert_eq!": "equal", "assert_ne!": "not equal"}


class Rust(Language):
    name = "Rust"
    suffixes = (".rs",)
    inline_hints = ("test]", "test)", "test(", "test,", "```")
    assertion_names = frozenset({*_RELATIONS, "panic!"})

    def parse(self, source: Source) -> Node:
        return RustLowering(source).parse(source.text, "rust")

    def cases(self, module: Node, is_test: bool) -> list[Case]:
        found = _within(module.kids, Case((), module, NOTHING, inline=not is_test), is_test)
        return [*found, *([] if is_test else doctests(module.source))]

    def effects(self, node: Node) -> Sequence[Effect] | None:
        name, given = last_name(node).removeprefix("debug_"), positional(node)
        if name.endswith("!"):
            return [] if name in _QUIET else _macro(node, name, given)
        if name == "Ok" and given and given[0].kind == "list" and not given[0].kids:
            return []
        is_mark = node.source.text[max(0, node.start - 2) : node.start] in ("#[", "![") or name == "should_panic"
        return _attribute(node, name) if is_mark else None

    def module_paths(self, path: str, module: str) -> Sequence[str]:
        stem = posixpath.join(posixpath.dirname(path), re.sub("^(crate|super|self)::", "", module).replace("::", "/"))
        return [f"{stem}.rs", f"{stem}/mod.rs"] if module else []


def _within(body: Sequence[Node], outer: Case, in_tests: bool) -> Iterator[Case]:
    outer = outer._replace(marks=(*outer.marks, *[node.operand for node in body if _is_inner_cfg(node)]))
    for item in body:
        if item.kind in ("func", "class"):
            marks = item.marks.kids
            inner = outer._replace(name=(*outer.name, item.value), node=item, marks=(*outer.marks, *marks))
            if item.kind == "class" and "test" in item.text:
                is_test_only = in_tests or item.value in ("test", "tests") or any("test" in mark.text for mark in marks)
                scopes = (*outer.scopes, item) if is_test_only else outer.scopes
                yield from _within(item.body.kids, inner._replace(scopes=scopes), is_test_only)
            elif item.kind == "func" and any(last_name(mark) in _TEST_MARKS for mark in marks):
                yield inner._replace(func=item, marks=(*inner.marks, *_rows(item)))
        elif item.kind == "if" and in_tests:
            yield from _within(
                [item.then],
                outer._replace(marks=(*outer.marks, item.condition.like("skip", "built only", item.condition))),
                in_tests,
            )
        elif (
            in_tests
            and item.kind == "call"
            and (made := re.match(r"[\w:]+!\s*[({\[]\s*(\w+)\s*(,|=>|:[^:])", item.text))
        ):
            # A macro that declares a test is compared by its arguments, after the name.
            arguments = item.arguments[1:] if made[2] == "," else item.arguments
            yield outer._replace(name=(*outer.name, made[1]), node=item, func=item.having([item.callee, *arguments]))


def _is_inner_cfg(node: Node) -> bool:
    return node.kind == "attribute" and last_name(node.operand) == "cfg"


def _rows(func: Node) -> list[Node]:
    cases = [mark for mark in func.marks.kids if mark.kind == "call"]
    cases = [mark for mark in cases if dotted(mark.callee).partition(".")[0] in ("case", "test_case")]
    rows = [mark.like("list", "tuple", *mark.arguments) for mark in cases]
    return [rows[0].like("rows", "", func.params, func.like("list", "", *rows))] if rows else []


def _macro(call: Node, name: str, given: list[Node]) -> Sequence[Effect] | None:
    first, second = [*given, NOTHING, NOTHING][:2]
    if name in ("panic!", "unreachable!"):
        return [FAIL]
    if name in ("assert_eq!", "assert_ne!") and second and _is_spelled_out(first) and not _is_spelled_out(second):
        first, second = second, first  # Rust has no convention for which side is the expected one
    if name in _RELATIONS and first:
        return related(_RELATIONS[name], first, second)
    if name in ("assert_abs_diff_eq!", "assert_relative_eq!", "assert_approx_eq!"):
        bound = [*given, NOTHING, NOTHING, NOTHING][2]
        return related("close", first, second, tolerance(call, bound or 1e-15))
    return other_matcher(name, first, given[1:]) if name.startswith(("assert", "prop_assert")) and first else None


def _is_spelled_out(value: Node) -> bool:
    """A literal, or a variant or struct made of literals, such as `Ok(Some(2))`."""
    if value.kind in ("list", "map", "pair"):
        return all(map(_is_spelled_out, value.kids))
    return is_literal(value) or (last_name(value)[:1].isupper() and all(map(_is_spelled_out, positional(value))))


def _attribute(mark: Node, name: str) -> Sequence[Effect]:
    condition = mark.like("other", "".join(mark.text.split()))
    if name == "ignore":
        return [Skip("ignored")]
    if name == "should_panic":
        quoted = re.search(r'"(.*)"', mark.text) if mark.kind == "call" else None
        match = mark.like("str", quoted[1]) if quoted else NOTHING
        return [
            Claim("raises", NOTHING, NOTHING, match),
            Skip("expected to panic", mark.like("name", "panic"), always=True),
        ]
    if name == "cfg" and condition.value != "cfg(test)":
        return [Skip("built only", condition)]
    return [Skip("ignored", condition)] if name == "cfg_attr" and re.search(r",\s*ignore", mark.text) else []


LANGUAGE = Rust()
