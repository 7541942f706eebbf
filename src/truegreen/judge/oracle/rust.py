"""Rust files with inline tests and doc tests: one version's code, with the other's tests."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ast_grep_py import SgNode

_FOR_TESTS = re.compile(r"#\[\s*(cfg\((all\()?([^()]*,\s*)?test\b|(\w+::)*(test|rstest|test_case|quickcheck)\b)")
_FENCED = re.compile(r"(?ms)^[ \t]*//[/!] *```.*?^[ \t]*//[/!] *```[^\n]*\n?")
_INNER_DOCS = re.compile(r"(?m)(?:^//!.*\n)+")

Edit = tuple[int, int, str]


class Item(NamedTuple):
    """An item, from its first attribute or doc comment (`start`) by way of its own first token (`head`)."""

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
            for_tests = suite or bool(_FOR_TESTS.search(attributes))
            head = span.start.index
            yield Item(scope, kind, name, head if start is None else start, head, span.end.index, for_tests)
            if not for_tests and kind in ("mod_item", "impl_item", "trait_item") and (body := node.field("body")):
                yield from _items(body, (*scope, kind, name))
            start, attributes = None, ""


def _imports(use: str) -> dict[str, str]:
    """The names that a `use` brings in, each with a path that brings in it alone."""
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


def graft_rust(bodies: Mapping[str, str], oracles: Mapping[str, str]) -> dict[str, str]:
    """Each body with the oracle's tests in place of its own. Both hold only the files that differ."""
    graft = _Graft(bodies, oracles)
    return {path: _applied(bodies[path], edits) for path, edits in graft.edits().items()}


def _applied(text: str, edits: list[Edit]) -> str:
    parts, at = [], 0
    for start, end, new in sorted(dict.fromkeys(edits), key=lambda edit: edit[:2]):
        parts += [text[at:start], new]
        at = max(at, end)
    return "".join([*parts, text[at:]])


class _Graft:
    def __init__(self, bodies: Mapping[str, str], oracles: Mapping[str, str]) -> None:
        self._ours = {path: Module(path, text) for path, text in bodies.items()}
        self._theirs = {path: Module(path, text) for path, text in oracles.items()}
        self._homes = {path: home for path, module in self._theirs.items() if (home := self._home(module))}
        self._edits: dict[str, list[Edit]] = {path: [] for path in bodies}

    def _home(self, module: Module) -> Module | None:
        """The file that takes a module's tests: the same one, or the one that now holds most of its code."""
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
            guests = [self._theirs[other] for other, home in self._homes.items() if home is module]
            guests.sort(key=lambda guest: guest.path != path)
            self._swap_tests(module, guests)
            for guest in guests:
                self._swap_docs(module, guest)
        return self._edits

    def _swap_tests(self, module: Module, guests: list[Module]) -> None:
        edits = self._edits[module.path]
        wanted: dict[tuple[str, ...], tuple[Item, str]] = {}
        for number, guest in enumerate(guests):
            for item in guest.tests:
                text = self._carried(guest, item, module)
                if item.key in wanted and item.kind == "mod_item":  # two files were merged, each with its `mod tests`
                    text = text.replace(f"mod {item.name}", f"mod {item.name}_{number}", 1)
                    item = item._replace(name=f"{item.name}_{number}")
                earlier = wanted[item.key][1] + "\n" if item.key in wanted and not number else ""
                wanted[item.key] = item, earlier + text
            self._mend_imports(module, guest)
        for item in module.tests:
            if item.key in module.code:
                wanted.pop(item.key, None)  # it has a twin for other builds, so it is a part of the code
            else:
                edits.append((item.start, item.end, wanted.pop(item.key, (item, ""))[1]))
        for item, text in wanted.values():
            holder = module.code.get(item.scope)
            if item.key not in module.code and (holder or not item.scope):
                early = module.items and re.search(r"^macro_rules|#\[macro_use", text, re.M)
                at = holder.end - 1 if holder else module.items[0].start if early else len(module.text)
                edits.append((at, at, f"\n{text}\n"))

    def _carried(self, guest: Module, item: Item, home: Module) -> str:
        text = self._readdressed(guest.source(item))
        if guest.address != home.address and item.kind == "mod_item" and text.endswith(";") and "#[path" not in text:
            folder = re.sub(r"(/(lib|main|mod))?\.rs$", "", guest.path)
            place = posixpath.relpath(f"/{folder}/{item.name}.rs", f"/{posixpath.dirname(home.path)}")
            return f'#[path = "{place}"]\n{text}'
        return text

    def _readdressed(self, text: str) -> str:
        """Paths through a module that has been renamed go through its new name."""
        for path, home in self._homes.items():
            old, new = self._theirs[path].address.removeprefix("crate"), home.address.removeprefix("crate")
            if old and old != new:
                text = re.sub(rf"(?<=\w){re.escape(old)}(?=::)", new, text)
        return text

    def _mend_imports(self, module: Module, guest: Module) -> None:
        """Tests see their module's names through `super`, so bring back those that the other version has not."""
        tests = "\n".join(guest.source(item) for item in guest.tests)
        imported = {name: path for use in guest.uses for name, path in _imports(use).items()}
        for name in sorted(guest.names() - module.names()):
            outside = name in imported and not re.match(r"(crate|super|self)::", imported[name])
            is_trait = outside and name[0].isupper() and re.match(r"(std|core)::", imported[name])
            if not re.search(rf"\b{re.escape(name)}\b", tests) and not (tests and is_trait):
                continue
            owner = next((m for m in self._ours.values() if name in m.defined and m.crate == module.crate), None)
            path = f"{owner.address}::{name}" if owner and not outside else self._readdressed(imported.get(name, ""))
            if owner and not outside and not owner.text.startswith(("pub", "macro_rules"), owner.defined[name].head):
                self._edits[owner.path].append((owner.defined[name].head, owner.defined[name].head, "pub(crate) "))
            if path:
                end = len(module.text)
                self._edits[module.path].append((end, end, f"\n#[cfg(test)]\n#[allow(unused_imports)]\nuse {path};\n"))

    def _swap_docs(self, module: Module, guest: Module) -> None:
        edits = self._edits[module.path]
        for key in module.code.keys() & guest.code.keys():
            item = module.code[key]
            ours, theirs = module.docs(item), self._readdressed(guest.docs(guest.code[key]))
            if _examples(ours) != _examples(theirs):
                attributes = re.sub(r"(?m)^[ \t]*///.*\n", "", module.text[item.start : item.head])
                edits.append((item.start, item.head, (theirs or _FENCED.sub("///\n", ours)) + attributes))
        found = _INNER_DOCS.search(module.text)
        ours, theirs = found[0] if found else "", self._readdressed("".join(_INNER_DOCS.findall(guest.text)[:1]))
        if guest.path == module.path and _examples(ours) != _examples(theirs):
            start, end = found.span() if found else (0, 0)
            edits.append((start, end, theirs or _FENCED.sub("//!\n", ours)))


def _examples(docs: str) -> list[list[str]]:
    return [example.split() for example in _FENCED.findall(docs)]
