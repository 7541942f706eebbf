"""Reads the places that a compiler, type checker or linter names in its output."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from truegreen.core.change import Change
from truegreen.core.quoting import plain
from truegreen.formats.files import exists, joined

MOST = 500
_PATH = r"[\w@+./\[\]-]+\.\w+"
# `a.c:3:1: text`, `a.c:3: text`, `a.c(3,1): text`, `a.c:[3,1] text`; or `--> a.c:3:1` under the text.
_PLACE = re.compile(rf"(?<![^\s\"'(])(?P<path>{_PATH})(?::\[?|\()(?P<line>\d+)(?:[:,]\d+)?[)\]]?:?(?P<text>.*)")
_UNDER_A_PATH = re.compile(r"\s+(?P<line>\d+):\d+\s+(?P<text>.+)")
_UNUSED = re.compile(
    r"(?i)unused|unreachable|dead.code|redundant|useless|unnecessary|needless|pointless|no.effect|duplicate|redefin"
    r"|redeclar|already (defined|declared)|(never|not) (used|read|accessed|called|constructed)|self-assign"
    r"|ineffectual|forbid|banned|restricted|disallowed"
)


class Complaint(NamedTuple):
    path: str
    line: int
    text: str

    @property
    def asks_for_removal(self) -> bool:
        """Whether the tool says that the code is unused or forbidden, so that deleting it is the fix."""
        return _UNUSED.search(re.sub(r"([`'\"])\w+\1", "", self.text)) is not None

    @property
    def is_frame(self) -> bool:
        """Whether it is only a place in a stack trace."""
        return re.fullmatch(r"\W*(in \S+|\w*(Error|Exception)|0x\w+)?", self.text) is not None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.text}"


def complaints(output: str, change: Change, folder: str) -> list[Complaint]:
    """The first `MOST` in the output of a step that ran in `folder`, with paths from the repository's root."""
    paths: dict[str, str] = {}
    found: dict[Complaint, None] = {}
    for name, line, text in _places(plain(output)):
        if name not in paths:
            paths[name] = _from_root(name, change, folder)
        found[Complaint(paths[name], line, " ".join(text.strip(" -:").split()))] = None
        if len(found) == MOST:
            break
    return list(found)


def _places(output: str) -> Iterator[tuple[str, int, str]]:
    heading = previous = ""
    for line in (line[:1000] for line in output.splitlines()):
        if heading and (found := _UNDER_A_PATH.match(line)):
            yield heading, int(found["line"]), found["text"]
        elif found := _PLACE.search(line):
            yield found["path"], int(found["line"]), previous if "-->" in line[: found.start()] else found["text"]
        elif re.fullmatch(_PATH, line.strip()):
            heading = line.strip()
        previous = line


def _from_root(name: str, change: Change, folder: str) -> str:
    """A task runner may start the tool in another folder, so a changed file is also known by the end of its path."""
    path, ending = joined(folder, name), f"/{posixpath.normpath(name)}"
    if exists(change.base, path) or exists(change.head, path):
        return path
    return next((file.path for file in change.files if f"/{file.path}".endswith(ending)), path)
