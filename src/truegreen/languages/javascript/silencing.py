"""Casts, `any` and non-null assertions in TypeScript, and the comments that its checkers obey."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from truegreen.languages.lowering import parts
from truegreen.languages.silencing import Replacement, Silencer, Silencing, around, find, loose_type, replaced
from truegreen.languages.tree import Source

_GRAMMARS = {".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx"}


class JavaScriptSilencing(Silencing):
    suppressions = "(es|ox)lint-disable|@ts-(ignore|nocheck|expect-error)|(biome|deno-lint)-ignore|[$]FlowFixMe"
    debug_calls = r"console\.|debugger\b|alert\("
    stub_calls = r"Promise\.resolve\(\)|new (Map|Set)\(\)"

    def silencers(self, source: Source) -> Iterator[Silencer]:
        grammar = _GRAMMARS.get(posixpath.splitext(source.path)[1])
        if not grammar:
            for found in re.finditer(r"/\*\*\s*@type\s*\{[^\n]*?\}\s*\*/ ?(?=\()", source.text):
                yield Silencer("a cast", *found.span(), (Replacement(*found.span()),))
            for found in re.finditer(r"(?<=\{)(any|\*)(?=\}[^\n]*\*/|\} \w)", source.text):
                yield Silencer("the type `any`", *found.span(), (Replacement(*found.span(), "unknown"),), is_type=True)
            return
        declarations = ("variable_declarator", "public_field_definition")
        casts = ("as_expression", *(["type_assertion"] if grammar == "typescript" else []))
        for node in find(source, grammar, "non_null_expression", "predefined_type", *casts, *declarations):
            kind = node.kind()
            if kind == "non_null_expression":
                yield around("a non-null assertion", node, parts(node)[0])
            elif kind in casts and not re.search(r"\bas\s+const$|^<const>", node.text()):
                yield around("a cast", node, parts(node)[0 if kind == "as_expression" else -1])
            elif kind in declarations:
                marks = (kid for kid in node.children() if kid.kind() == "!")
                yield from (replaced("a definite assignment assertion", mark) for mark in marks)
            elif node.text() == "any":
                yield loose_type(node, "unknown")


SILENCING = JavaScriptSilencing()
