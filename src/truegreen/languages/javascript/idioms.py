"""Idioms of JavaScript's standard library, Jest, Vitest and Sinon."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable

from truegreen.languages.claims import length
from truegreen.languages.idioms import Idioms
from truegreen.languages.tree import NOTHING, Node, last_name
from truegreen.languages.values import attribute, entries, owner_of


class JavaScriptIdioms(Idioms):
    mock_factories = ("fn", "mockReturnValue", "mockImplementation", "returns")
    conversions = ("String", "Number")
    import_functions = ("require",)
    index_stems = ("index",)

    def simplify_call(self, call: Node, function: str, given: list[Node]) -> Node:
        if last_name(call) in ("callCount", "fn") and last_name(mock := owner_of(call.callee)) == "mock":
            if last_name(call) == "callCount":
                return length(attribute(call, mock, "calls"))
            return call.having([call.callee.like("name", "mock.fn"), *call.arguments])  # the test's own, or the file's
        return (entries(given[0]) or call) if function == "Object.entries" and len(given) == 1 else NOTHING

    def keeps_real_module(self, mock: Node) -> bool:
        return bool(re.search("Actual|Original", mock.text))  # requireActual, importActual, importOriginal

    def is_stored_snapshot(self, text: str, path: str, test: str, read: Callable[[str], str | None]) -> bool:
        folder, name = posixpath.split(path)
        stored = read(posixpath.join(folder, "__snapshots__", f"{name}.snap")) or ""
        escaped = text.replace("\\", "\\\\").replace("`", "\\`").replace("${", "\\${")
        return any(f'{test} {n}`] = `{gap}"{escaped}"{gap}`' in stored for n in range(1, 10) for gap in ("", "\n"))


IDIOMS = JavaScriptIdioms()
