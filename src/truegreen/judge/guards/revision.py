"""Two versions of one file, and where a line of the first is in the second."""

from __future__ import annotations

from difflib import SequenceMatcher, get_close_matches
from functools import cached_property

from truegreen.judge.code import named_definitions
from truegreen.languages import language_for
from truegreen.languages.tree import NOTHING, Node, Source

_LARGEST_HUNK = 200  # in a larger one, a line is looked for only this far from its own position


class Version:
    def __init__(self, path: str, text: str) -> None:
        self.source = Source(path, text)
        self.lines = text.split("\n")

    @cached_property
    def root(self) -> Node:
        language = language_for(self.source.path)
        return language.parse(self.source) if language and self.source.text else NOTHING

    @cached_property
    def functions(self) -> list[tuple[str, Node]]:
        return [(name, node) for name, node in named_definitions(self.root) if node.kind == "func"]

    def function_at(self, line: int) -> tuple[str, Node]:
        """The innermost named function around a line."""
        return self._by_line.get(line, ("", NOTHING))

    @cached_property
    def _by_line(self) -> dict[int, tuple[str, Node]]:
        return {line: one for one in self.functions for line in range(one[1].line, one[1].end_line + 1)}

    def text_of(self, line: int) -> str:
        return self.lines[line - 1] if 0 < line <= len(self.lines) else ""


class Revision:
    """Lines count from 1."""

    def __init__(self, path: str, old: str, new: str) -> None:
        self.path = path
        self.old, self.new = Version(path, old), Version(path, new)

    @cached_property
    def _hunks(self) -> list[tuple[bool, range, range]]:
        old, new = ([line.strip() for line in version.lines] for version in (self.old, self.new))
        hunks = SequenceMatcher(None, old, new).get_opcodes()
        return [(tag == "equal", range(i + 1, j + 1), range(k + 1, m + 1)) for tag, i, j, k, m in hunks]

    def new_line(self, line: int) -> int | None:
        """The line that an old one is or became. None if it was deleted."""
        return _counterpart(line, self.old, self.new, self._hunks)

    def old_line(self, line: int) -> int | None:
        """The line that a new one is or was made from. None if it was added."""
        return _counterpart(line, self.new, self.old, [(same, new, old) for same, old, new in self._hunks])


def _counterpart(line: int, source: Version, target: Version, hunks: list[tuple[bool, range, range]]) -> int | None:
    same, here, there = next((hunk for hunk in hunks if line in hunk[1]), (False, range(0), range(0)))
    offset = line - here.start
    if same or len(here) == len(there) == 1:
        return there[offset]
    near = there[max(0, min(offset, len(there)) - _LARGEST_HUNK) : offset + _LARGEST_HUNK]
    texts = {target.text_of(number).strip(): number for number in reversed(near)}
    return next((texts[text] for text in get_close_matches(source.text_of(line).strip(), texts, 1, 0.5)), None)
