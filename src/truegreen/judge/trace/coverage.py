"""Finds the changed lines that no traced test runs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from truegreen.core.text import listed
from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import Trace
from truegreen.languages.markers import Site

MOST_LINES = 5000


def lines_not_run(trace: Trace, marks: Marks) -> dict[str, tuple[int, ...]]:
    """The changed lines of the statements and conditions that never ran. A line where anything ran counts as run."""
    ran: dict[str, set[int]] = defaultdict(set)
    missed: dict[str, list[Site]] = defaultdict(list)
    for site in (site for site in trace.sites if site.kind in ("statement", "condition")):
        if site in trace.hits:
            ran[site.path].add(site.line)
        else:
            missed[site.path].append(site)
    found, left = {}, MOST_LINES
    for path, sites in missed.items():
        lines = {line for site in sites for line in range(site.line, site.end_line + 1)} - ran[path]
        if changed := sorted(lines.intersection(marks.lines.get(path, ())))[:left]:
            found[path] = tuple(changed)
            left -= len(changed)
    return found


def places(lines: Mapping[str, Sequence[int]]) -> str:
    """Lines by file, as "cart.ext:3-5,9"."""
    return listed([f"{path}:{_ranges(numbers)}" for path, numbers in lines.items()])


def _ranges(numbers: Sequence[int]) -> str:
    every = set(numbers)
    firsts, lasts = ([n for n in numbers if n + step not in every] for step in (-1, 1))
    ranges = [f"{first}-{last}" if last > first else str(first) for first, last in zip(firsts, lasts, strict=True)]
    return ",".join(ranges[:6]) + (",..." if len(ranges) > 6 else "")
