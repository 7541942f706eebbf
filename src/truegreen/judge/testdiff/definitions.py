"""Finds renames in the source by comparing what each file and each class defines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from truegreen.judge.testdiff.modules import definitions, is_import
from truegreen.judge.testdiff.names import SELF
from truegreen.languages import language_for
from truegreen.languages.tree import Node, Source, dotted, walk


class Owner(NamedTuple):
    path: str
    type: str  # empty for the top level of the file


Defined = dict[Owner, set[str]]


class ChangedDefinitions:
    """Local variables and uses of a name are not definitions, so they neither make nor hide a rename."""

    def __init__(self, old: Mapping[str, str | None], new: Mapping[str, str | None]) -> None:
        """`old` and `new` hold the text of each changed source file."""
        self._old, self._new = _defined(old), _defined(new)
        before, after = ({owner.type for owner in side} - {""} for side in (self._old, self._new))
        self._gone_types, self._new_types = before - after, after - before
        self._gained = _only_in(self._new, self._old)
        self.lost = {
            name: left
            for name, owners in _only_in(self._old, self._new).items()
            if (left := [owner for owner in owners if not self._has_moved(name, owner)])
        }

    def is_rename(self, old: str, new: str) -> bool:
        """Whether a file or class lost `old`, and it or its replacement gained `new`."""
        pairs = ((first, second) for first in self.lost.get(old, ()) for second in self._gained.get(new, ()))
        return any(self._may_replace(*pair) for pair in pairs) and not self.is_added_beside(old, new)

    def is_added_beside(self, old: str, new: str) -> bool:
        """Whether `new` was added to a file or class that still has `old`."""
        return any(old in self._new[owner] for owner in self._gained.get(new, ()))

    def new_names(self, old: str, among: Iterable[str]) -> list[str]:
        return [new for new in among if new in self._gained and self.is_rename(old, new)]

    def replaced_files(self, renamed: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """Each file that defines nothing any more, with the one new file that took its definitions."""
        for owner, names in self._old.items():
            if not owner.type and owner not in self._new:
                others = (other for name in names for other in self._gained.get(renamed.get(name, name), ()))
                paths = {other.path for other in others if not other.type and other not in self._old}
                if len(paths) == 1:
                    yield owner.path, paths.pop()

    def _has_moved(self, name: str, owner: Owner) -> bool:
        return any(self._may_replace(owner, other) for other in self._gained.get(name, ()))

    def _may_replace(self, old: Owner, new: Owner) -> bool:
        return old.type == new.type or (old.type in self._gone_types and new.type in self._new_types)


def _only_in(side: Defined, other: Defined) -> dict[str, list[Owner]]:
    found = defaultdict(list)
    for owner, names in side.items():
        for name in names - other.get(owner, set()):
            found[name].append(owner)
    return dict(found)


def _defined(texts: Mapping[str, str | None]) -> Defined:
    found: Defined = defaultdict(set)
    for path, text in texts.items():
        if text and (language := language_for(path)):
            for owner, name in _members(language.parse(Source(path, text)), ""):
                found[Owner(path, owner)].add(name)
    return dict(found)


def _members(body: Node, owner: str) -> Iterator[tuple[str, str]]:
    for name, nodes in definitions(body.kids).items():
        for node in (node for node in nodes if not is_import(node)):
            receiver, _, own = name.rpartition(".")
            yield receiver or owner, own
            if node.kind == "class":
                yield from _members(node.body, own)
            elif node.kind == "func" and owner:
                fields = (dotted(part.target).split(".") for part in walk(node.body) if part.kind == "assign")
                yield from ((owner, field[1]) for field in fields if len(field) == 2 and field[0] in SELF)
