"""JavaScript and TypeScript, with jest, vitest, node:test, mocha, chai, ava and tap."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from truegreen.languages.base import Case, Effect, Language
from truegreen.languages.javascript import effects
from truegreen.languages.javascript.cases import find_cases
from truegreen.languages.javascript.syntax import JavaScriptLowering
from truegreen.languages.tree import NOTHING, Node, Source

GRAMMARS = {".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx"}
_RUNNERS = frozenset({"vitest", "@jest/globals", "chai", "test", "bun:test", "mocha", "expect", "@playwright/test"})


class JavaScript(Language):
    name = "JavaScript"
    suffixes = (".js", ".ts", ".jsx", ".tsx", ".mjs", ".cjs", ".mts", ".cts")
    assertion_names = effects.ASSERTION_NAMES
    subtests = frozenset({"test", "waitFor", "act", "step"})

    def parse(self, source: Source) -> Node:
        grammar = GRAMMARS.get(posixpath.splitext(source.path)[1], "javascript")
        return JavaScriptLowering(source).parse(source.text, grammar)

    def cases(self, module: Node, is_test: bool) -> list[Case]:
        return find_cases(module) if is_test else []

    def effects(self, node: Node) -> Sequence[Effect] | None:
        return effects.effects(node)

    def collects(self, path: str) -> bool:
        return bool(re.search(r"(^|[/._-])(tests?|specs?|__tests__|e2e|cy)[/._-]", path))

    def module_name(self, path: str, module: str) -> str:
        module = module.removeprefix("node:")
        if module in _RUNNERS:
            return ""
        stem = _stem(path, module) if module.startswith(".") else module
        return re.sub("(^|/)index$", "", stem).strip("./").replace("/", ".")

    def module_paths(self, path: str, module: str) -> Sequence[str]:
        if not module.startswith(".") or (stem := _stem(path, module)).startswith(".."):
            return ()
        stems = ["index"] if stem == "." else [stem, f"{stem}/index"]
        return [name + suffix for name in stems for suffix in self.suffixes]

    def shared_setup(self, module: Node) -> list[Case]:
        if "setup" not in module.source.path.lower():
            return []
        return [
            Case(
                ("the top level",), module, NOTHING, setup=tuple(n for n in module.kids if n.kind in ("call", "assign"))
            )
        ]


def _stem(path: str, module: str) -> str:
    return re.sub(r"\.[cm]?[jt]sx?$", "", posixpath.normpath(posixpath.join(posixpath.dirname(path), module)))


LANGUAGE = JavaScript()
