"""Sorbet's casts, and the comments that Ruby's checkers obey."""

from __future__ import annotations

from collections.abc import Iterator

from truegreen.languages.lowering import field_text, parts
from truegreen.languages.silencing import Silencer, Silencing, around, find, loose_type
from truegreen.languages.tree import Source


class RubySilencing(Silencing):
    suppressions = "(rubocop|standard) ?: ?(disable|todo)|typed: (false|ignore)"
    debug_calls = r"(puts|pp?|byebug|debugger)\b|binding\."

    def silencers(self, source: Source) -> Iterator[Silencer]:
        for node in find(source, "ruby", "call"):
            method, given = field_text(node, "method"), parts(node.field("arguments"))
            if field_text(node, "receiver") != "T":
                continue
            if method in ("cast", "must", "unsafe") and given:
                yield around(f"`T.{method}`", node, given[0])
            elif method == "untyped":
                yield loose_type(node, "BasicObject")


SILENCING = RubySilencing()
