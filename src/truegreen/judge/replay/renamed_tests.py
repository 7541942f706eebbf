"""Applies the source's renames to the base's test files, so that they can run on the changed source."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from truegreen.core.change import Change
from truegreen.core.text import encoding_of
from truegreen.judge.testdiff.modules import Module, Suite, is_import
from truegreen.judge.testdiff.renames import Renames
from truegreen.languages.base import Mock
from truegreen.languages.tree import walk

_TOKEN = re.compile(r"\w+|\S")

Uses = dict[str, Counter[tuple[int, str]]]  # for each word, the tokens near it with their distance


def renamed_tests(change: Change, is_test: Callable[[str], bool]) -> dict[str, bytes]:
    """The base's test files that use a renamed thing, with the name that the head's tests use in its place.

    Titles and expected text stay as they are.
    """
    base, head = Suite(change.base, is_test), Suite(change.head, is_test)
    paths = [file.path for file in change.files if is_test(file.path)]
    old, new = ([module for path in paths if (module := side.module(path))] for side in (base, head))
    renames = Renames(change, base, head)
    before, after = _uses(old), _uses(new)
    names = {}
    for name in before.keys() & renames.definitions.lost.keys():
        if candidates := renames.definitions.new_names(name, after):
            names[name] = max(sorted(candidates), key=lambda other: (before[name] & after[other]).total())
    files = _renamed_files(renames, names)
    found = {}
    for module in old if names or files else ():
        text = _renamed(module, names, files, head.text(module.path) or "")
        if text != module.source.text:
            found[module.path] = text.encode(encoding_of(change.base.read(module.path) or b""), errors="replace")
    return found


def _uses(modules: Iterable[Module]) -> Uses:
    found: Uses = defaultdict(Counter)
    for module in modules:
        tokens = _TOKEN.findall(module.source.text)
        for at, token in enumerate(tokens):
            if token.isidentifier():
                found[token].update(enumerate(tokens[max(at - 2, 0) : at + 5]))
    return found


def _renamed_files(renames: Renames, names: dict[str, str]) -> dict[str, str]:
    """The new stem of each deleted file whose definitions are now in one new file."""
    return {
        _stem(old): _stem(new) for old, new in renames.definitions.replaced_files(names) if _stem(old) != _stem(new)
    }


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _renamed(module: Module, names: dict[str, str], files: dict[str, str], head_text: str) -> str:
    text, table = module.source.text, files | names
    imports = [node for node in walk(module.root) if is_import(node)]
    in_import = {at for node in imports for at in range(node.start, node.end)}
    strings = (node for node in walk(module.root) if node.kind in ("str", "regex"))
    calls = (node for node in walk(module.root) if node.kind == "call")
    mocks = (call for call in calls if any(isinstance(one, Mock) for one in module.language.effects(call) or ()))
    targets = {kid.start for call in mocks for kid in call.arguments[:2]}
    in_text = {at for node in strings if node.start not in targets for at in range(node.start, node.end)} - in_import

    def replacement(found: re.Match[str]) -> str:
        start, word = found.start(), found[0]
        owner = re.search(r"\w+\.$", text[max(start - 80, 0) : start])
        is_kept = owner and re.search(rf"\b{re.escape(owner[0] + word)}\b", head_text)  # another object's member
        is_code = table[word].isidentifier() and (word in names or text[found.end() : found.end() + 1] == ".")
        return table[word] if start in in_import or (is_code and start not in in_text and not is_kept) else word

    words = "|".join(map(re.escape, sorted(table, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{words})(?!\w)", replacement, text)
