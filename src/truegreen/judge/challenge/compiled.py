"""Follows a test file to the file that the check compiles it to, which is the one that the runner knows."""

from __future__ import annotations

import posixpath
from collections.abc import Collection

from msgspec.structs import replace

from truegreen.core.change import Files
from truegreen.runners.results import CaseResult, CheckRun


def compiled_path(path: str, reported: Collection[str], files: Files) -> str:
    """Where `path` runs from, judged by where the files near it do. `reported` are the paths in the check's results."""
    stem, suffix = posixpath.splitext(path)
    if any(other.endswith(suffix) and files.size(other) is not None for other in reported):
        return path
    found = (
        (len(rest), target + name + posixpath.splitext(other)[1])
        for other in reported
        for target, rest in _splits(posixpath.splitext(other)[0])
        for source, name in _splits(stem)
        if files.size(source + rest + suffix) is not None
    )
    return max(found, default=(0, path))[1]


def _splits(path: str) -> list[tuple[str, str]]:
    """Each way to cut a path into a folder, which may be empty, and the rest."""
    return [(path[:at], path[at:]) for at in range(len(path)) if at == 0 or path[at - 1] == "/"]


def as_written(run: CheckRun, sources: dict[str, str]) -> CheckRun:
    """The run with each result under the path of its source. `sources` has those paths by the compiled ones."""

    def moved(case: CaseResult) -> CaseResult:
        if not case.path or (source := sources.get(case.path, case.path)) == case.path:
            return case
        where = "" if case.where.startswith(f"{case.path}:") else case.where  # that line is not the source's
        return replace(case, id=case.id.replace(case.path, source, 1), path=source, where=where)

    return replace(run, cases={case.id: case for case in map(moved, run.cases.values())})
