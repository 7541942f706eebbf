"""The test files of one tree, parsed as they are needed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from truegreen.core.change import SIZE_LIMIT, Files
from truegreen.core.text import decode, is_binary
from truegreen.languages import language_for
from truegreen.languages.base import Case, Language
from truegreen.languages.idioms import idioms_for, idioms_of
from truegreen.languages.tree import SCALARS, Node, Source, dotted, last_name, pattern_names, receiver

Definitions = dict[str, list[Node]]

MUTATORS = frozenset(
    [
        "append",
        "push",
        "extend",
        "insert",
        "add",
        "update",
        "pop",
        "remove",
        "clear",
        "splice",
        "shift",
        "unshift",
        "sort",
        "reverse",
        "put",
    ]
)
_DECLARATION = r"(?m)\b(?:def|class|func|function|fn|var|let|const|type|struct|enum)[ \t]+(\w+)|^\t?(\w+)[ \t]*=[^=]"


def declared_names(text: str) -> set[str]:
    """Roughly the names that a file defines, without parsing it."""
    return {first or second for first, second in re.findall(_DECLARATION, text)}


def definitions(statements: Iterable[Node], found: Definitions | None = None, is_sure: bool = True) -> Definitions:
    """The statements that bind each name, in order."""
    found = {} if found is None else found
    for node in statements:
        if node.kind in ("func", "class", "import"):
            found.setdefault(node.value, []).append(node)
            if node.kind == "func" and (alias := idioms_of(node).fixture_alias(node)):
                # An alias is not a variable. The "!" keeps it apart from one of the same name.
                found[f"{alias}!"] = [node.like("func", f"{alias}!", *node.kids)]
        elif (name := _mutated(node)) in found and _is_table(found[name][0]):
            found[name].append(node)
        elif node.kind == "assign":
            target, value = node.kids
            # A flag that depends on the platform or on an import must not decide a skip.
            is_flag = not is_sure and value.kind in SCALARS
            statement = node.having([target, value.like("op", "maybe", value)]) if is_flag else node
            for name in pattern_names(target):
                found.setdefault(name, []).append(statement)
        elif node.kind in ("block", "if", "try", "catch"):
            definitions(node.kids, found, is_sure and node.kind == "block")
    return found


def is_import(node: Node) -> bool:
    is_loaded = node.kind == "assign" and last_name(node.assigned) in idioms_of(node).import_functions
    return node.kind == "import" or is_loaded


def _mutated(statement: Node) -> str:
    """The name whose collection a statement changes in place."""
    if statement.kind == "call" and last_name(statement) in MUTATORS:
        return dotted(receiver(statement))
    is_item = statement.kind == "assign" and statement.target.kind == "index"
    return dotted(statement.target.owner) if is_item else ""


def _is_table(definition: Node) -> bool:
    return definition.kind == "assign" and definition.assigned.kind in ("list", "map")


class Scope:
    """Names and their values. A definition is evaluated when its name is first looked up."""

    __slots__ = ("bases", "defined", "kind", "module", "parent", "values")

    def __init__(self, kind: str, module: Module, parent: Scope | None, defined: Definitions | None = None) -> None:
        self.kind = kind  # module, class, block, function, or branch: code that may not run
        self.module = module
        self.parent = parent
        self.defined = defined or {}
        self.values: dict[str, Node] = {}
        self.bases: list[Scope] = []

    def child(self, kind: str, defined: Definitions | None = None) -> Scope:
        return Scope(kind, self.module, self, defined)


class Module:
    def __init__(self, source: Source, language: Language, is_test: bool) -> None:
        self.source = source
        self.path = source.path
        self.language = language
        self.idioms = idioms_for(source.path)
        self.is_test = is_test
        self.root = language.parse(source)
        self._inner: dict[int, Definitions] = {}

    @cached_property
    def cases(self) -> list[Case]:
        return self.language.cases(self.root, self.is_test)

    @cached_property
    def scope(self) -> Scope:
        return Scope("module", self, None, definitions(self.root.kids) if self.is_test else {})

    def defined_in(self, owner: Node) -> Definitions:
        """The definitions of a class or a block."""
        if id(owner) not in self._inner:
            self._inner[id(owner)] = definitions(owner.body.kids if owner.kind == "class" else owner.kids)
        return self._inner[id(owner)]


class Suite:
    def __init__(self, files: Files, is_test: Callable[[str], bool]) -> None:
        self.files = files
        self.is_test = is_test
        self.unreadable: dict[str, str] = {}  # why, by path
        self.modules: dict[str, Module | None] = {}
        self._texts: dict[str, str | None] = {}
        self._declared: dict[str, set[str]] = {}
        self._imports: dict[tuple[str, str], Module | None] = {}
        self._implicit_imports: dict[tuple[str, str], Module | None] = {}

    def text(self, path: str) -> str | None:
        if path not in self._texts:
            self._texts[path] = self._read(path)
        return self._texts[path]

    def _read(self, path: str) -> str | None:
        if (self.files.size(path) or 0) > SIZE_LIMIT:
            self.unreadable[path] = "it is too large"
            return None
        data = self.files.read(path)
        if data is not None and is_binary(data):
            self.unreadable[path] = "it is binary"
            return None
        return None if data is None else decode(data)

    def module(self, path: str) -> Module | None:
        """A test file, or a source file that may hold tests."""
        if path not in self.modules:
            self.modules[path] = None
            if (language := language_for(path)) and (self.is_test(path) or language.inline_hints):
                text = self.text(path)
                if text is not None and (self.is_test(path) or any(hint in text for hint in language.inline_hints)):
                    self.modules[path] = Module(Source(path, text), language, self.is_test(path))
        return self.modules[path]

    def helper(self, paths: Iterable[str]) -> Module | None:
        """The first of these files that exists, if it is test code."""
        found = next((path for path in paths if self.files.size(path) is not None), None)
        return self.module(found) if found and self.is_test(found) else None

    def imported(self, by: Module, module: str) -> Module | None:
        place = by.path, module
        if place not in self._imports:
            self._imports[place] = self.helper(by.language.module_paths(by.path, module))
        return self._imports[place]

    def declares(self, path: str, name: str) -> bool:
        if path not in self._declared:
            text = self.text(path) or ""
            self._declared[path] = declared_names(text) | set(idioms_for(path).fixture_aliases(text))
        return name in self._declared[path]

    def implicit_import(self, of: Module, name: str) -> Module | None:
        """The test file that defines a name which a file uses without importing it by name."""
        place = of.path, name
        if place not in self._implicit_imports:
            starred = [self.imported(of, node.module.value) for node in of.scope.defined.get("*", ())]
            paths = [path for path in of.language.implicit_imports(of.path, name, self.files) if path != of.path]
            nearby = [self.module(path) for path in paths if self.is_test(path) and self.declares(path, name)]
            found = (module for module in starred + nearby if module and name in module.scope.defined)
            self._implicit_imports[place] = next(found, None)
        return self._implicit_imports[place]
