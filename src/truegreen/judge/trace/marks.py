"""Chooses the places in the source that get markers."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from truegreen.languages.markers import Site
from truegreen.workspace.store import Store


class Marks(NamedTuple):
    """What to trace in one tree."""

    # Sorted line numbers by file. Half numbers stand between two lines, where something was deleted.
    lines: Mapping[str, Sequence[float]] = {}
    functions: Collection[tuple[str, str]] = ()  # more functions, by path and name
    entries: Collection[str] = ()  # files in whose other functions only the calls from outside are traced

    @property
    def paths(self) -> list[str]:
        return sorted({*self.lines, *(path for path, _ in self.functions), *self.entries})

    def covers(self, site: Site) -> bool:
        """Whether a site is on the chosen lines, or is a chosen function."""
        is_function = site.kind == "function"
        if is_function and (site.path, site.function) in self.functions:
            return True
        lines = self.lines.get(site.path, ())
        first = bisect_left(lines, site.line)
        # What is deleted from the end of a function may have been the last lines of its body.
        return first < len(lines) and lines[first] <= site.end_line + is_function / 2


def changed_lines(store: Store, base: str, head: str, paths: Collection[str]) -> dict[str, list[float]]:
    """The lines of these files that are new in `head`, and the places between lines where some were deleted."""
    found: dict[str, list[float]] = {}
    options = ("-r", "-M", "--no-ext-diff", "--no-textconv", "--diff-filter=d", "--ignore-space-at-eol", base, head)
    output = store.git("-c", "core.quotePath=false", "diff-tree", "-U0", "--no-prefix", *options)
    for part in (b"\n" + output).split(b"\ndiff --git ")[1:]:
        named = re.search(rb"^\+\+\+ (.*?)\t?$", part, re.MULTILINE)
        if named and (path := named[1].decode(errors="surrogateescape")) in paths:
            lines = found[path] = []
            for start, size in re.findall(rb"^@@ \S+ \+(\d+)(?:,(\d+))? @@", part, re.MULTILINE):
                lines += range(int(start), int(start) + int(size or 1)) or [int(start) + 0.5]
    return found
