"""Unchecked type assertions, `any` and discarded values in Go, and the comments that its linters obey."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from truegreen.languages.lowering import field_text, parts
from truegreen.languages.silencing import Silencer, Silencing, around, find, loose_type, replaced
from truegreen.languages.tree import Source

_DISCARD = "an assignment to `_`"


class GoSilencing(Silencing):
    suppressions = "nolint|lint:(file-)?ignore|#nosec|go:build ignore"
    debug_calls = r"(fmt\.P|p)rint(ln|f)?\(|spew\."
    stub_calls = r"(?s)panic\(.*\)"

    def silencers(self, source: Source) -> Iterator[Silencer]:
        kinds = "type_assertion_expression", "type_identifier", "interface_type", "assignment_statement"
        for node in find(source, "go", *kinds, "call_expression"):
            kind, text = node.kind(), node.text()
            if kind == "type_assertion_expression" and not _is_tested(node):
                operand = parts(node)[0]
                widened = re.fullmatch(r"(?s)(any|interface\{\})\(.*\)", operand.text())
                inner = parts(operand.field("arguments") or operand)[-1] if widened else operand
                yield around("an unchecked type assertion", node, inner)
            elif kind == "call_expression" and field_text(node, "function") == "unsafe.Pointer":
                for operand in parts(node.field("arguments"))[:1]:
                    yield around("a cast through `unsafe.Pointer`", node, operand)
            elif kind == "assignment_statement" and field_text(node, "left") == "_":
                value = parts(node.field("right"))[0]
                is_variable = value.kind() == "identifier"
                yield replaced(_DISCARD, node) if is_variable else around(_DISCARD, node, value)
            elif text in ("any", "interface{}"):
                yield loose_type(node)


def _is_tested(assertion: SgNode) -> bool:
    """True for `value, ok := x.(T)`."""
    values = assertion.parent()
    statement = values.parent() if values and len(parts(values)) == 1 else None
    return statement is not None and len(parts(statement.field("left")) or statement.field_children("name")) > 1


SILENCING = GoSilencing()
