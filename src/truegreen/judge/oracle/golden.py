"""Snapshots, golden files and fixture data whose existing content changed."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from truegreen.core.change import Change, FileChange
from truegreen.core.text import clip, count
from truegreen.formats.files import difference, load_data, text_of, text_or_nothing
from truegreen.formats.records import Unreadable
from truegreen.judge.observations import Observation
from truegreen.judge.oracle.roles import SNAPSHOT
from truegreen.judge.value_edits import ValueEdit, text_swaps
from truegreen.languages import parts
from truegreen.languages.snapshots import Snapshots

KIND = "golden-rewritten"

_MOST_ENTRIES = 5  # reported one by one for each file
_EXPECTED = re.compile(r"(?i)golden|expect|snapshot|baseline|output|allow|ignore|\.(out|stderr|stdout)$")
_FORMATS: tuple[Snapshots, ...] = parts("snapshots")


def _entries(path: str, text: str) -> dict[str, tuple[int, str]]:
    """The line and the value of each entry in a file of snapshots."""
    found, line, at = {}, 1, 0
    matches = (list(snapshots.entries(path, text)) for snapshots in _FORMATS)
    for match in next(filter(None, matches), []):
        line, at = line + text.count("\n", at, match.start()), match.start()
        found[match[1]] = line, match[2]
    return found


def _content(path: str, text: str) -> str:
    """The part of a file that tests compare."""
    for snapshots in _FORMATS:
        text = snapshots.without_header(path, text)
    return text


def _without_formatting(text: str) -> str:
    return re.sub(r"""\\[nt]|[\s\\"'`,+]""", "", text)


class Goldens:
    def __init__(self, change: Change, data: Sequence[FileChange], tests: Sequence[str]) -> None:
        self._change, self._data, self._tests = change, data, tests

    @cached_property
    def _added_values(self) -> set[object]:
        """The contents of added files and the values of added snapshots. Deleted data found here only moved."""
        base, head = self._change.base, self._change.head
        found: set[object] = set()
        for file in self._data:
            text = text_or_nothing(head, file.path)
            known = _entries(file.path, text_or_nothing(base, file.path))
            found |= {
                value for name, (_, value) in _entries(file.path, text).items() if known.get(name, "  ")[1] != value
            }
        for file in self._change.files:
            if file.added:
                text = text_or_nothing(head, file.path)
                found.add(_content(file.path, text) if text else hash(head.read(file.path)))
        return found

    @cached_property
    def _inline(self) -> list[tuple[str, str]]:
        versions = (self._change.base, self._change.head)
        texts = ([_without_formatting(text_or_nothing(files, path)) for files in versions] for path in self._tests)
        return [(old, new) for old, new in texts]

    def _moved(self, value: str) -> bool:
        """True if a deleted value is now in another data file, or inline in a test."""
        if value in self._added_values:
            return True
        bare = _without_formatting(value)
        return not bare or any(new.count(bare) > old.count(bare) for old, new in self._inline)

    def rewritten(self, file: FileChange) -> Iterator[Observation]:
        path, base, head = file.path, self._change.base, self._change.head
        if file.added:
            return
        name = posixpath.basename(path)
        try:
            old, new = _content(path, text_of(base, path)), _content(path, text_of(head, path))
        except Unreadable:
            if not (file.deleted and hash(base.read(path)) in self._added_values):
                sizes = f"- {count(base.size(path) or 0, 'byte')}\n+ {count(head.size(path) or 0, 'byte')}"
                yield Observation(KIND, path, 1, f"the test data in {name} was {_verb(file)}", sizes)
            return
        if entries := _entries(path, old):
            yield from self._entries_rewritten(path, entries, _entries(path, new))
        elif not (self._moved(old) if file.deleted else old.rstrip("\n") == new.rstrip("\n")):
            expected = bool(SNAPSHOT.search(path) or _EXPECTED.search(path))
            if file.deleted or not self._only_grew(path, old, new, expected):
                line, evidence = difference(old, new)
                what = "expected output" if expected else "test data"
                values = None if file.deleted else _swapped(old, new)
                yield Observation(KIND, path, line, f"the {what} in {name} was {_verb(file)}", evidence, values=values)

    def _entries_rewritten(
        self, path: str, old: dict[str, tuple[int, str]], new: dict[str, tuple[int, str]]
    ) -> Iterator[Observation]:
        def kept(name: str, value: str) -> bool:
            if name not in new:
                return self._moved(value)
            return new[name][1] == value or (name.rstrip("0123456789"), value) in renumbered

        # A snapshot inserted before others in the same test renumbers them.
        renumbered = {(name.rstrip("0123456789"), value) for name, (_, value) in new.items() if name not in old}
        lost = [name for name, (_, value) in old.items() if not kept(name, value)]
        for name in lost[:_MOST_ENTRIES]:
            line, value = new.get(name, (1, ""))
            offset, evidence = difference(old[name][1], value)
            others = len(lost) - _MOST_ENTRIES if name == lost[:_MOST_ENTRIES][-1] else 0
            message = f"the snapshot `{clip(name, 100)}` was {'rewritten' if name in new else 'deleted'}"
            more = f", and so were {count(others, 'other')}" if others > 0 else ""
            changed = lost[_MOST_ENTRIES - 1 :] if more else [name]  # the last one stands for the rest
            texts = ("\n".join(side[one][1] for one in changed) for side in (old, new))
            values = _swapped(*texts) if all(one in new for one in changed) else None
            yield Observation(KIND, path, line + offset - 1, message + more, evidence, values=values)

    def _only_grew(self, path: str, old: str, new: str, expected: bool) -> bool:
        """True if entries were only added to test data. Adding to an `expected` output changes it, so is False."""
        if path.endswith((".json", ".yaml", ".yml", ".toml")):
            with suppress(Unreadable, RecursionError):
                before, after = (load_data(files, path) for files in (self._change.base, self._change.head))
                return bool(before == after) if expected else _within(before, after)
        return not expected and only_adds_lines(old, new)


def only_adds_lines(old: str, new: str) -> bool:
    remaining = iter(new.splitlines())
    return all(line in remaining for line in old.splitlines())


def _swapped(old: str, new: str) -> ValueEdit:
    return ValueEdit(tuple(text_swaps(old, new)))


def _verb(file: FileChange) -> str:
    return "deleted" if file.deleted else "changed"


def _within(old: Any, new: Any) -> bool:
    """Whether `new` is `old` with entries added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _within(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        remaining = iter(new)
        return all(any(_within(entry, other) for other in remaining) for entry in old)
    return bool(old == new)
