"""Makes an edit to a file whose bytes on disk are not those that git would check out.

`git merge-file` will not do: it refuses edits to neighbouring lines, and to any line whose ending differs.
"""

from __future__ import annotations

import codecs
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from truegreen.core.text import unicode_of
from truegreen.workspace.git import git
from truegreen.workspace.tree_store import TreeStore

_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_IDENT = re.compile(rb"\$Id:[^$\n]*\$")
_BIG_ENDIAN = (codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


class _Hunk(NamedTuple):
    """The old lines from `start` to `end` become the new lines from `new_start` to `new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int


def merged(old: bytes, new: bytes, disk: bytes) -> bytes | None:
    """`disk` with the edit from `old` to `new`, or None if the edit touches lines that differ on disk."""
    if old == new:
        return disk
    if old == disk and not _IDENT.search(disk):
        return new
    try:
        result = _merge_lines(_lines(old), _lines(new), _lines(disk))
        codec = _wide_codec(disk)
        return result.decode().encode(codec) if codec and result is not None else result
    except UnicodeError:
        return None


def carried_over(store: TreeStore, base: str, head: str, *, onto: str) -> str | None:
    """The git tree `onto` with the change from `base` to `head`, or None if both have changed the same lines."""
    change, present = store.change(base, head), store.files(onto)
    entries, edits = {}, {}
    for path in (file.path for file in change.files):
        if present.blob(path) in (store.files(base).blob(path), store.files(head).blob(path)):
            entries[path] = store.files(head).entry(path)
            continue
        old, new, now = (files.read(path) for files in (change.base, change.head, present))
        if old is None or new is None or now is None or (content := merged(old, new, now)) is None:
            return None
        edits[path] = content
    return store.edited(store.with_entries(onto, entries), edits)


def _wide_codec(data: bytes) -> str | None:
    """The codec that reads UTF-16 or UTF-32 text and keeps its byte order mark. None for other data."""
    name = unicode_of(data)
    if name in ("utf-16", "utf-32"):
        return f"{name}-be" if data.startswith(_BIG_ENDIAN) else f"{name}-le"
    return None if name.startswith("utf-8") else name


def _lines(data: bytes) -> list[bytes]:
    codec = _wide_codec(data)
    return re.findall(rb"[^\n]*\n|[^\n]+", data.decode(codec).encode() if codec else data)


def _merge_lines(old: list[bytes], new: list[bytes], disk: list[bytes]) -> bytes | None:
    old_keys, new_keys, disk_keys = ([_IDENT.sub(b"$Id$", line) for line in lines] for lines in (old, new, disk))
    edits = _hunks(old_keys, new_keys)
    local = _hunks([key.rstrip() for key in old_keys], [key.rstrip() for key in disk_keys])
    result: list[bytes] = []
    done = reached = shift = 0  # lines of `disk` and of `old` dealt with, and how far `disk` is ahead of `old`
    for start, end, is_edit, hunk in sorted((h.start, h.end, s is edits, h) for s in (local, edits) for h in s):
        if start < reached:
            return None
        reached = end
        if not is_edit:
            shift = hunk.new_end - end
            continue
        result += disk[done : start + shift]
        done = end + shift
        for offset, line in enumerate(new[hunk.new_start : hunk.new_end]):
            near = max(min(start + offset, end - 1), 0)
            ending = _ending(disk, near + shift)
            as_usual = line.endswith(b"\n") and _ending([line], 0) == _ending(old, near)
            result.append(line.removesuffix(b"\n").removesuffix(b"\r") + ending if as_usual else line)
    return b"".join(result + disk[done:])


def _ending(lines: Sequence[bytes], index: int) -> bytes:
    """The ending of a line, or of the one before it if it has none."""
    ended = [line for line in lines[max(index - 1, 0) : max(index, 0) + 1] if line.endswith(b"\n")]
    return b"\r\n" if ended and ended[-1].endswith(b"\r\n") else b"\n"


def _hunks(old: Sequence[bytes], new: Sequence[bytes]) -> list[_Hunk]:
    """Git's diff of the lines. It is given a number for each line, so no secret is written to a temporary file.

    The numbers keep the indentation, by which git places an added block, such as a notebook's cell, between others.
    """
    if old == new:
        return []
    numbers: dict[bytes, int] = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in (("old", old), ("new", new)):
            numbered = (b"%s%d\n" % (_indent(line), numbers.setdefault(line, len(numbers))) for line in lines)
            Path(folder, name).write_bytes(b"".join(numbered))
        options = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "-aU0", "--inter-hunk-context=0")
        diff = git(
            "diff", *options, "--indent-heuristic", "old", "new", cwd=Path(folder), env={"GIT_DIFF_OPTS": ""}, ok=1
        )
    return [_Hunk(*_span(*found.group(1, 2)), *_span(*found.group(3, 4))) for found in _HUNK.finditer(diff)]


def _indent(line: bytes) -> bytes:
    return line.removesuffix(line.lstrip(b" \t"))


def _span(first: bytes, length: bytes | None) -> tuple[int, int]:
    size = int(length or 1)
    start = int(first) - bool(size)
    return start, start + size
