"""`unwrap`, `transmute`, `unsafe` and the attributes that switch a lint off in Rust. `as` is a real conversion."""

from __future__ import annotations

import re
from collections.abc import Iterator

from truegreen.languages.lowering import field_text, parts, span
from truegreen.languages.silencing import Replacement, Silencer, Silencing, around, find, replaced
from truegreen.languages.tree import Source


class RustSilencing(Silencing):
    debug_calls = r"(dbg|e?print(ln)?)!"
    stub_calls = r"(?s)(todo|unimplemented|unreachable|panic)!.*|\w+::(new|default)\(\)|Ok\(\(\)\)|vec!\[\]"

    def silencers(self, source: Source) -> Iterator[Silencer]:
        kinds = "call_expression", "unsafe_block", "let_declaration", "attribute_item", "inner_attribute_item"
        for node in find(source, "rust", *kinds):
            kind, callee = node.kind(), node.field("function")
            if callee and field_text(callee, "field") in ("unwrap", "expect", "unwrap_unchecked"):
                yield around(f"`{field_text(callee, 'field')}`", node, parts(callee)[0])
            elif callee and re.fullmatch(r"(\w+::)*transmute(_copy)?(::<.*>)?", callee.text()):
                yield from (around("`transmute`", node, operand) for operand in parts(node.field("arguments"))[:1])
            elif kind == "unsafe_block":
                yield around("an `unsafe` block", node, parts(node)[-1])
            elif kind == "let_declaration" and field_text(node, "pattern") == "_" and (value := node.field("value")):
                yield Silencer("`let _`", *span(node), (Replacement(span(node)[0], span(value)[0]),))
            elif re.match(r"#!?\[((cfg_attr\(.*)?(allow|expect)\(|cfg\((any\(\)|false)\))", node.text()):
                yield replaced("a suppression", node)


SILENCING = RustSilencing()
