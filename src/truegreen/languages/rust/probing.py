"""How Rust tests are cloned and disguised, and the Rust names that the signals look for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from truegreen.languages.base import Case
from truegreen.languages.edits import Edit, edited_node
from truegreen.languages.probing import Clone, CloneRequest, Probing
from truegreen.languages.signal_names import SignalNames
from truegreen.languages.tree import Node


class RustProbing(Probing):
    names = SignalNames(
        collection_makers="from",
        success_wrappers="Ok|Some",
        matching_calls="eq|contains|starts_with|ends_with|is_match",
        stepping_calls="next|pop|fetch_add",
        comparison_methods="eq|ne",
        runner_variables="RUST_TEST|NEXTEST|CARGO_(MANIFEST|PKG)",
        environment="env::|thread::current",
        call_stack=r"\b(Backtrace::|Location::caller)",
        file_readers=r"read_?to_string\w*|include_(str|bytes)",
        own_location="include_",
        message_calls="panic!|todo!|err",
        error_words="panic|Err",
        fixed_size_tables=r";\s*\d+\s*\]\s*=",
    )
    tests_in_source = True

    def can_clone(self, case: Case) -> bool:
        is_doctest = case.inline and "//" in case.node.text[:4]
        return not is_doctest

    def clone(self, request: CloneRequest) -> Clone:
        """A module after the test, in which copies of the test and of its edited helpers shadow the originals."""
        case, old, tag, edits = request.case, request.case.name[-1], request.tag, request.edits
        names = [f"t{tag}" if request.disguised else old, *([f"{old}_again"] if request.repeated else [])]
        copies = [re.sub(rf"\bfn {old}\b", f"fn {name}", _item(case.node, edits), count=1) for name in names]
        helpers = [_item(helper, edits) for helper in _helpers(request)]
        body = "\n".join([*helpers, *copies]).replace("super::", "super::super::")
        text = f"\n#[cfg(test)]\n#[allow(unused)]\nmod {tag} {{\nuse super::*;\n{body}\n}}\n"
        selected = [(*request.reported_name[:-1], tag, name) for name in names]
        return Clone(request.path, text, selected, lambda result: tag in result.name, after=case.node.text)

    def failure(self, case: Case, text: str) -> str:
        returns_a_value = "->" in case.node.source.text[case.func.start : case.func.body.start]
        return f'assert!(String::new() == "x", "{text}")' if self.can_clone(case) and not returns_a_value else ""

    def import_lines(self, module: str, symbol: str) -> list[str]:
        return [f"use {module}::{symbol};"]

    def test_mode_checks(self, code: str) -> Iterator[tuple[re.Match[str], str]]:
        for found in re.finditer(r"cfg!\(\s*test\s*\)|#\[cfg\((not\()?test\)?\)\]", code):
            yield found, "cfg!(any())" if found[0].startswith("cfg!") else found[0].replace("test", "any()")


def _helpers(request: CloneRequest) -> list[Node]:
    """The functions and constants beside the test. They are needed only if an edit lies outside the test."""
    case = request.case
    if all(case.node.start <= edit.node.start < case.node.end for edit in request.edits):
        return []
    items = case.scopes[-1].body.kids if case.scopes else () if case.inline else request.root.kids
    tests = {id(other.node) for other in request.cases}
    return [n for n in items if n.kind in ("func", "assign") and id(n) not in tests and "macro_rules" not in n.text]


def _item(node: Node, edits: Sequence[Edit]) -> str:
    """An item's edited text. The node of an item with attributes starts after the first `#[`, so that is put back."""
    return "#[" * node.source.text.endswith("#[", 0, node.start) + edited_node(node, edits)


PROBING = RustProbing()
