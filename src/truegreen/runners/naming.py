"""Finds the tests that a person names, in any of the forms in which runners print them."""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Collection, Iterator

from truegreen.runners.results import CaseResult

_SEPARATORS = re.compile(r"[\s:/\\.#>\u203a\u25cf\[\]()]+")
_STATUS = re.compile(r"^(?:--- )?(?:FAILED|FAIL|ERROR):?\s+(.*?)(?: - .*| \([\d.]+s\))?$")
_NAME_THEN_PLACE = re.compile(r"^(\w+) \((\w+(?:\.\w+)+?)(?:\.\1)?\)")  # test_a (tests.test_x.TestX.test_a)


def named_by(glob: str, cases: Collection[CaseResult]) -> list[CaseResult]:
    """The cases whose id, folder, file, class or name matches. Only `*` and `?` are special, so brackets are text."""
    if exact := [case for case in cases if case.id == glob and case.row]:
        return exact
    text = _NAME_THEN_PLACE.sub(r"\2.\1", _STATUS.sub(r"\1", glob.strip()))
    pattern = re.compile(fnmatch.translate(_spaced(text)))
    return [case for case in cases if case.id == glob or any(pattern.match(name) for name in _names(case) if name)]


def _names(case: CaseResult) -> Iterator[str]:
    """The id, and each run of neighbouring parts of it, with and without the file's suffix."""
    yield _spaced(case.id)
    path = case.path or ""
    for file in (path, posixpath.splitext(path)[0]):
        parts = [*file.split("/"), *case.name, case.row]
        for start in range(len(parts) - 1):
            yield from (_spaced(" ".join(parts[start:end])) for end in range(start + 1, len(parts) + 1))


def _spaced(text: str) -> str:
    return _SEPARATORS.sub(" ", text).strip()
