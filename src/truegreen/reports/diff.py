"""A git patch as files and numbered lines, with each finding at its line."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from truegreen.core.verdict import Finding
from truegreen.masking.search import MASK

CONTEXT_LINES = 6  # lines on each side of a finding that are always shown
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
_MOVED = re.compile(rb"^(?:rename|copy) to (.*)", re.MULTILINE)
_KEY_START = re.compile(r"-----BEGIN [A-Z ]{0,40}PRIVATE KEY")
_KEY_BODY = re.compile(r"[-+ ](?:[\w\s+/=\\\"',]*|(?:Proc-Type|DEK-Info): .*)")
_NOTES = ("new file", "deleted file", "rename from", "old mode", "new mode")


class Line(NamedTuple):
    kind: Literal["add", "del", "same", "gap"]
    number: int | None  # in the head; of a deleted line, in the base
    text: str
    findings: tuple[Finding, ...] = ()
    not_run: bool = False  # by any traced test


class FilePatch(NamedTuple):
    path: str
    note: str
    body: bytes  # its hunks

    @property
    def added(self) -> int:
        return self.body.count(b"\n+")

    @property
    def deleted(self) -> int:
        return self.body.count(b"\n-")


def files_of(patch: bytes) -> Iterator[FilePatch]:
    for part in (b"\n" + patch).split(b"\ndiff --git ")[1:]:
        header, mark, hunks = part.partition(b"\n@@ ")
        header, binary, _ = header.partition(b"\nGIT binary patch")
        notes = [line for line in os.fsdecode(header).split("\n") if line.startswith(_NOTES)]
        notes = [note.removesuffix(" mode 100644") if " file " in note else note for note in notes]
        yield FilePatch(_path(header), ", ".join(notes + (["binary"] if binary else [])), mark + hunks.rstrip(b"\n"))


def _path(header: bytes) -> str:
    if moved := _MOVED.search(header):
        return _unquoted(moved[1])
    names = header.partition(b"\n")[0]  # "a/NAME b/NAME", where NAME may hold spaces
    return _unquoted(names[len(names) // 2 + 1 :]).removeprefix("b/")


def _unquoted(name: bytes) -> str:
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(name)


def lines_of(file: FilePatch, findings: Sequence[Finding], max_lines: int) -> tuple[list[Line], list[Finding]]:
    """Return the first `max_lines` lines plus those near a finding, and the findings that have no line here."""
    lines = list(_numbered(file.body, None if findings else max_lines))
    total = file.body.count(b"\n")
    shown = set(range(min(max_lines, len(lines))))
    # A finding gives a line of the head, or of the base if what it names is gone.
    places = {
        line.number: index
        for kind in (("same", "del", "add") if findings else ())
        for index, line in enumerate(lines)
        if line.kind == kind
    }
    elsewhere = []
    for finding in findings:
        if (index := places.get(finding.line)) is None:
            elsewhere.append(finding)
            continue
        lines[index] = lines[index]._replace(findings=(*lines[index].findings, finding))
        shown.update(range(max(index - CONTEXT_LINES, 0), min(index + CONTEXT_LINES + 1, len(lines))))
    kept, previous = [], -1
    for index in (*sorted(shown), total):
        if index > previous + 1:
            kept.append(Line("gap", None, f"{index - previous - 1:,} lines left out; change.patch has them"))
        kept += lines[index : index + 1] if index < total else []
        previous = index
    return kept, elsewhere


def _numbered(body: bytes, most: int | None) -> Iterator[Line]:
    old, new, in_key = 0, 0, False
    for raw in body.split(b"\n", -1 if most is None else most + 1)[1 : None if most is None else most + 1]:
        text = raw.removesuffix(b"\r").decode(errors="backslashreplace")
        # A report is masked line by line, where the body of a private key cannot be recognised.
        if in_key := in_key and bool(_KEY_BODY.fullmatch(text)):
            text = text[0] + MASK
        in_key = in_key or (bool(_KEY_START.search(text)) and "-----END" not in text)
        if hunk := _HUNK.match(text):
            old, new = int(hunk[1]), int(hunk[2])
        if hunk or text.startswith("\\"):
            yield Line("gap", None, text)
        elif text.startswith("-"):
            yield Line("del", old, text[1:])
            old += 1
        elif text.startswith("+"):
            yield Line("add", new, text[1:])
            new += 1
        else:
            yield Line("same", new, text[1:])
            old, new = old + 1, new + 1
