"""Casts, `Object` and suppressions in Java. A cast to a primitive type is a real conversion."""

from __future__ import annotations

from collections.abc import Iterator

from truegreen.languages.lowering import field_text, parts
from truegreen.languages.silencing import Silencer, Silencing, around, find, loose_type, replaced
from truegreen.languages.tree import Source

_PRIMITIVES = ("byte", "short", "char", "int", "long", "float", "double", "boolean")
_SUPPRESSIONS = ("SuppressWarnings", "SuppressFBWarnings")


class JavaSilencing(Silencing):
    suppressions = "NOPMD|NOSONAR|CHECKSTYLE[:.]? ?OFF|noinspection"
    debug_calls = r"System\.(out|err)\.|\w+\.printStackTrace\("
    stub_calls = r"(List|Set|Map)\.of\(\)|Optional\.empty\(\)|Collections\.empty\w+\(\)|new \w+<>\(\)"

    def silencers(self, source: Source) -> Iterator[Silencer]:
        for node in find(source, "java", "cast_expression", "annotation", "type_identifier"):
            if node.kind() == "cast_expression" and field_text(node, "type") not in _PRIMITIVES:
                yield around("a cast", node, parts(node)[-1])
            elif node.kind() == "annotation" and field_text(node, "name").endswith(_SUPPRESSIONS):
                yield replaced("a suppression", node)
            elif node.text() == "Object":
                yield loose_type(node)


SILENCING = JavaSilencing()
