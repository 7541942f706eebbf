"""Finds the tests that a change can affect, from their text alone. Only those are evaluated."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from truegreen.judge.testdiff.modules import Definitions, Module, Suite
from truegreen.languages.base import Case
from truegreen.languages.tree import Node

_MOST_USERS = 60  # unchanged test files that are read because a helper of theirs changed
_WORDS = re.compile(r"[^\W\d][\w$]*")

Place = tuple[str, tuple[str, ...], int]  # path, name, and how many tests of that name come before it


class Located(NamedTuple):
    module: Module
    case: Case


class Affected(NamedTuple):
    old: dict[Place, Located]
    new: dict[Place, Located]
    not_checked: list[str]


def affected_tests(paths: Iterable[str], base: Suite, head: Suite) -> Affected:
    pairs = {path: (base.module(path), head.module(path)) for path in paths}
    edited = {path: _edited_names(old, new) for path, (old, new) in pairs.items() if old or new}
    shared: set[str] = set()
    users: dict[str, None] = {}
    for path, names in edited.items():
        old, new = pairs[path]
        if old and old.is_test and names:
            offered = _exported(old, _with_dependents(names, old) | (_with_dependents(names, new) if new else set()))
            shared |= offered
            users |= dict.fromkeys(user for user in _users(old, offered, base) if user not in pairs)
        if new and (hiding := _overridden_fixtures(new, names, base)):
            shared |= hiding
            users |= dict.fromkeys(user for user in _users(new, hiding, base) if user not in pairs)
    result = Affected({}, {}, [])
    if len(users) > _MOST_USERS:
        result.not_checked.append(
            f"{len(users):,} test files use changed helpers; the first {_MOST_USERS} were compared"
        )
    for path in list(users)[:_MOST_USERS]:
        pairs[path] = base.module(path), head.module(path)
    for old, _ in pairs.values():
        if old and not old.cases:
            shared |= _exported(old, _with_dependents(shared, old))
    for path, (old, new) in pairs.items():
        names = edited.get(path, set()) | shared
        names = {name for module in (old, new) if module for name in _with_dependents(names, module)}
        _add_differing(result, _places(old), _places(new), names)
    return result


def _add_differing(result: Affected, old: dict[Place, Located], new: dict[Place, Located], names: set[str]) -> None:
    summaries: dict[int, tuple[int, bool]] = {}

    def summary(node: Node) -> tuple[int, bool]:
        if id(node) not in summaries:
            text = node.text
            summaries[id(node)] = hash((node.kind, text)), bool(names) and not names.isdisjoint(_WORDS.findall(text))
        return summaries[id(node)]

    def outline(case: Case) -> list[tuple[int, bool]]:
        bases = [base for owner in case.scopes if owner.kind == "class" for base in owner.bases.kids]
        found = [summary(node) for node in (case.node, *case.marks, *case.setup, *bases)]
        return [*found, (hash(case.uses), not names.isdisjoint(case.uses))]

    # An unchanged test may be a duplicate of a deleted one.
    deleted = {_body(old[place].case) for place in old.keys() - new.keys()} - {""}
    untouched = {
        place
        for place in old.keys() & new.keys()
        if not (deleted and _body(new[place].case) in deleted)
        and (before := outline(old[place].case)) == outline(new[place].case)
        and not any(used for _, used in before)
    }
    result.old.update({place: found for place, found in old.items() if place not in untouched})
    result.new.update({place: found for place, found in new.items() if place not in untouched})


def _body(case: Case) -> str:
    return case.func.body.text if case.func.kind == "func" else ""


def _places(module: Module | None) -> dict[Place, Located]:
    seen: Counter[tuple[str, ...]] = Counter()
    found = {}
    for case in module.cases if module else ():
        assert module is not None
        found[module.path, case.name, seen[case.name]] = Located(module, case)
        seen[case.name] += 1
    return found


def _definitions(module: Module) -> Iterator[tuple[str, Node]]:
    """Every definition that is not itself a test or a class of tests."""
    owners = {id(owner): owner for case in module.cases for owner in case.scopes}
    tests = {id(case.node) for case in module.cases}
    tables: list[Definitions] = [module.scope.defined, *map(module.defined_in, owners.values())]
    for table in tables:
        for name, nodes in table.items():
            yield from ((name, node) for node in nodes if id(node) not in owners and id(node) not in tests)


def _edited_names(old: Module | None, new: Module | None) -> set[str]:
    texts: list[dict[str, list[int]]] = [{}, {}]
    for module, found in zip((old, new), texts, strict=True):
        for name, node in _definitions(module) if module else ():
            found.setdefault(name, []).append(node.key if node.kind == "import" else hash(node.text))
    return {name.rstrip("!") for name in texts[0].keys() | texts[1].keys() if texts[0].get(name) != texts[1].get(name)}


def _with_dependents(names: set[str], module: Module) -> set[str]:
    """The names, and those of the file's definitions that use them, however indirectly."""
    users: dict[str, list[str]] = {}
    for name, node in _definitions(module) if names else ():
        for word in [node.symbol.value] if node.kind == "import" else set(_WORDS.findall(node.text)):
            users.setdefault(word, []).append(name.rstrip("!"))
    reached, waiting = set(names), list(names)
    while waiting:
        fresh = set(users.get(waiting.pop(), ())) - reached
        reached |= fresh
        waiting += fresh
    return reached


def _exported(module: Module, names: set[str]) -> set[str]:
    """The names that this file defines, and that other files could therefore use."""
    return names & {name.rstrip("!") for name, node in _definitions(module) if node.kind != "import"}


def _overridden_fixtures(module: Module, names: set[str], base: Suite) -> set[str]:
    """The names for which a file of fixtures overrides a fixture in a parent folder."""
    nearest, *above = [*module.language.fixture_files(module.path), ""]
    if nearest != module.path:
        return set()
    return {name for name in _exported(module, names) if any(path and base.declares(path, name) for path in above)}


def _users(module: Module, names: set[str], base: Suite) -> list[str]:
    """The test files that mention a changed helper."""
    if not names:
        return []
    if module.language.shares_folder:
        folder = posixpath.dirname(module.path)
        nearby = [posixpath.join(folder, name) for name in base.files.entries(folder)]
        paths = [path for path in nearby if path.endswith(module.language.suffixes) and base.is_test(path)]
        return [path for path in paths if not names.isdisjoint(_WORDS.findall(base.text(path) or ""))]
    if module.cases:
        return []
    return [path for path in base.files.containing(sorted(names), module.language.suffixes) if base.is_test(path)]
