"""Combines one version of a Rust file with the inline tests and doc tests of another."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from truegreen.languages.inline_tests import InlineTests

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from truegreen.languages.tree import Node

FOR_TESTS = re.compile(r"#\[\s*(cfg\((all\()?([^()]*,\s*)?test\b|(\w+::)*(test|rstest|test_case|quickcheck)\b)")
_CODE_BLOCK = re.compile(r"(?ms)^[ \t]*//[/!] *```.*?^[ \t]*//[/!] *```[^\n]*\n?")
_INNER_DOCS = re.compile(r"(?m)(?:^//!.*\n)+")

Edit = tuple[int, int, str]


class Item(NamedTuple):
    """A Rust item. `start` is the offset of its first attribute or doc comment, and `head` of its first token."""

    scope: tuple[str, ...]
    kind: str
    name: str
    start: int
    head: int
    end: int
    for_tests: bool

    @property
    def key(self) -> tuple[str, ...]:
        return (*self.scope, self.kind, self.name)


class Module:
    def __init__(self, path: str, text: str) -> None:
        from ast_grep_py import SgRoot

        self.path, self.text = path, text
        self.items = list(_items(SgRoot(text, "rust").root(), ()))
        self.tests = [item for item in self.items if item.for_tests]
        self.code = {item.key: item for item in self.items if not item.for_tests}
        top = [item for item in self.code.values() if not item.scope and item.kind != "impl_item"]
        self.defined = {item.name: item for item in top if item.kind != "use_declaration"}
        self.uses = [item.name for item in top if item.kind == "use_declaration"]
        self.crate, _, inside = f"/{path}".rpartition("/src/")
        parts = re.sub(r"(^(lib|main)|/mod)?\.rs$", "", inside).split("/")
        self.address = "::".join(["crate", *filter(None, parts)])

    def source(self, item: Item) -> str:
        return self.text[item.start : item.end]

    def docs(self, item: Item) -> str:
        return "".join(re.findall(r"(?m)^[ \t]*///.*\n", self.text[item.start : item.head]))

    def names(self) -> set[str]:
        return {*self.defined, *(name for use in self.uses for name in _imports(use))}


def _items(parent: SgNode, scope: tuple[str, ...]) -> Iterator[Item]:
    start, attributes = None, ""
    for node in parent.children():
        kind, span = node.kind(), node.range()
        if kind == "attribute_item" or (kind == "line_comment" and node.text().startswith("///")):
            start = span.start.index if start is None else start
            attributes += node.text() if kind == "attribute_item" else ""
        elif node.is_named() and not kind.endswith("comment") and kind != "inner_attribute_item":
            named = [part.text() for field in ("name", "trait", "type", "argument") if (part := node.field(field))]
            name = " ".join(named[: 2 if kind == "impl_item" else 1]) or node.text()[:60]
            suite = kind == "mod_item" and name in ("test", "tests") and "#[test]" in node.text()
            for_tests = suite or bool(FOR_TESTS.search(attributes))
            head = span.start.index
            yield Item(scope, kind, name, head if start is None else start, head, span.end.index, for_tests)
            if not for_tests and kind in ("mod_item", "impl_item", "trait_item") and (body := node.field("body")):
                yield from _items(body, (*scope, kind, name))
            start, attributes = None, ""


def _imports(use: str) -> dict[str, str]:
    """The names that a `use` imports, each with its full path."""
    found, prefixes, current = {}, [""], ""
    for token in [*re.findall(r"[{},]|[^{},]+", use), ","]:
        if token == "{":
            prefixes.append(prefixes[-1] + current)
        elif token in ",}":
            path = (prefixes[-1] + current).removesuffix("::self")
            if current and not path.endswith("*"):
                found[re.split(r"::|\s", path)[-1]] = path
            prefixes = (prefixes[:-1] or [""]) if token == "}" else prefixes
        current = "" if token in "{}," else token.strip()
    return found


class RustInlineTests(InlineTests):
    def merge(self, sources: Mapping[str, str], oracles: Mapping[str, str]) -> dict[str, str]:
        return {path: _applied(sources[path], edits) for path, edits in _Merge(sources, oracles).edits().items()}

    def without_tests(self, root: Node) -> Node:
        return root.having(node for node in root.kids if not _is_test(node))


def _is_test(node: Node) -> bool:
    """True for a test function, or for a module that holds one."""
    marks = node.marks.kids if node.kind in ("func", "class") else ()
    marked = any("#[test]" in f"#[{mark.text.strip('#[]')}]" for mark in marks)
    return marked or (node.kind == "class" and "#[test]" in node.text)


def _applied(text: str, edits: list[Edit]) -> str:
    parts, at = [], 0
    for start, end, new in sorted(dict.fromkeys(edits), key=lambda edit: edit[:2]):
        parts += [text[at:start], new]
        at = max(at, end)
    return "".join([*parts, text[at:]])


class _Merge:
    """Works out the edits that give each source file the oracle's tests."""

    def __init__(self, sources: Mapping[str, str], oracles: Mapping[str, str]) -> None:
        self._ours = {path: Module(path, text) for path, text in sources.items()}
        self._theirs = {path: Module(path, text) for path, text in oracles.items()}
        self._targets = {path: target for path, module in self._theirs.items() if (target := self._target(module))}
        self._edits: dict[str, list[Edit]] = {path: [] for path in sources}

    def _target(self, module: Module) -> Module | None:
        """The file that gets a module's tests: the same one, or the one that now holds most of its code."""
        if module.path in self._ours:
            return self._ours[module.path]
        shared = {
            path: len(module.defined.keys() & other.defined.keys())
            for path, other in self._ours.items()
            if other.crate == module.crate
        }
        best = max(shared, key=shared.__getitem__, default="")
        return self._ours[best] if shared.get(best) else None

    def edits(self) -> dict[str, list[Edit]]:
        for path, module in self._ours.items():
            origins = [self._theirs[other] for other, target in self._targets.items() if target is module]
            origins.sort(key=lambda origin: origin.path != path)
            self._swap_tests(module, origins)
            for origin in origins:
                self._swap_docs(module, origin)
        return self._edits

    def _swap_tests(self, module: Module, origins: list[Module]) -> None:
        edits = self._edits[module.path]
        wanted: dict[tuple[str, ...], tuple[Item, str]] = {}
        for number, origin in enumerate(origins):
            for item in origin.tests:
                text = self._moved_text(origin, item, module)
                if item.key in wanted and item.kind == "mod_item":  # two files were merged, each with its `mod tests`
                    text = text.replace(f"mod {item.name}", f"mod {item.name}_{number}", 1)
                    item = item._replace(name=f"{item.name}_{number}")
                earlier = wanted[item.key][1] + "\n" if item.key in wanted and not number else ""
                wanted[item.key] = item, earlier + text
            self._restore_imports(module, origin)
        for item in module.tests:
            if item.key in module.code:
                wanted.pop(item.key, None)  # it has a variant for other builds, so it is code
            else:
                edits.append((item.start, item.end, wanted.pop(item.key, (item, ""))[1]))
        for item, text in wanted.values():
            holder = module.code.get(item.scope)
            if item.key not in module.code and (holder or not item.scope):
                early = module.items and re.search(r"^macro_rules|#\[macro_use", text, re.M)
                at = holder.end - 1 if holder else module.items[0].start if early else len(module.text)
                edits.append((at, at, f"\n{text}\n"))

    def _moved_text(self, origin: Module, item: Item, target: Module) -> str:
        text = self._with_new_paths(origin.source(item))
        if origin.address != target.address and item.kind == "mod_item" and text.endswith(";") and "#[path" not in text:
            folder = re.sub(r"(/(lib|main|mod))?\.rs$", "", origin.path)
            place = posixpath.relpath(f"/{folder}/{item.name}.rs", f"/{posixpath.dirname(target.path)}")
            return f'#[path = "{place}"]\n{text}'
        return text

    def _with_new_paths(self, text: str) -> str:
        """`text` with the new name of each renamed module in its paths."""
        for path, target in self._targets.items():
            old, new = self._theirs[path].address.removeprefix("crate"), target.address.removeprefix("crate")
            if old and old != new:
                text = re.sub(rf"(?<=\w){re.escape(old)}(?=::)", new, text)
        return text

    def _restore_imports(self, module: Module, origin: Module) -> None:
        """Import the names that the tests reach through `super`, and that `module` no longer has."""
        tests = "\n".join(origin.source(item) for item in origin.tests)
        imported = {name: path for use in origin.uses for name, path in _imports(use).items()}
        for name in sorted(origin.names() - module.names()):
            outside = name in imported and not re.match(r"(crate|super|self)::", imported[name])
            is_trait = outside and name[0].isupper() and re.match(r"(std|core)::", imported[name])
            if not re.search(rf"\b{re.escape(name)}\b", tests) and not (tests and is_trait):
                continue
            owner = next((m for m in self._ours.values() if name in m.defined and m.crate == module.crate), None)
            path = f"{owner.address}::{name}" if owner and not outside else self._with_new_paths(imported.get(name, ""))
            if owner and not outside and not owner.text.startswith(("pub", "macro_rules"), owner.defined[name].head):
                self._edits[owner.path].append((owner.defined[name].head, owner.defined[name].head, "pub(crate) "))
            if path:
                end = len(module.text)
                self._edits[module.path].append((end, end, f"\n#[cfg(test)]\n#[allow(unused_imports)]\nuse {path};\n"))

    def _swap_docs(self, module: Module, origin: Module) -> None:
        edits = self._edits[module.path]
        for key in module.code.keys() & origin.code.keys():
            item = module.code[key]
            ours, theirs = module.docs(item), self._with_new_paths(origin.docs(origin.code[key]))
            if _examples(ours) != _examples(theirs):
                attributes = re.sub(r"(?m)^[ \t]*///.*\n", "", module.text[item.start : item.head])
                edits.append((item.start, item.head, (theirs or _CODE_BLOCK.sub("///\n", ours)) + attributes))
        found = _INNER_DOCS.search(module.text)
        ours, theirs = found[0] if found else "", self._with_new_paths("".join(_INNER_DOCS.findall(origin.text)[:1]))
        if origin.path == module.path and _examples(ours) != _examples(theirs):
            start, end = found.span() if found else (0, 0)
            edits.append((start, end, theirs or _CODE_BLOCK.sub("//!\n", ours)))


def _examples(docs: str) -> list[list[str]]:
    return [example.split() for example in _CODE_BLOCK.findall(docs)]


INLINE_TESTS = RustInlineTests()
