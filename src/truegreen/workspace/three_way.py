"""Merges git trees without ever leaving a conflict: the caller says which side a conflict gets."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Callable

from truegreen.core.change import SIZE_LIMIT, Files
from truegreen.workspace.git import git
from truegreen.workspace.tree_store import TreeStore

Text = bytes | None  # None for a file that does not exist
Choice = Callable[[str, Text, Text, Text], Text]  # from a path and a conflict's ours, base and theirs

_MARKER_SIZE = 41  # longer than any marker that the files themselves hold
_CONFLICT = re.compile(
    rb"^<{%d} [^\n]*\n(.*?)^\|{%d} [^\n]*\n(.*?)^={%d}\r?\n(.*?)^>{%d} [^\n]*\n" % ((_MARKER_SIZE,) * 4),
    re.MULTILINE | re.DOTALL,
)


def applied(store: TreeStore, old: str, new: str, *, onto: str, choose: Choice) -> str:
    """The tree `onto` with the change from `old` to `new`."""
    before, after, present = (store.files(tree) for tree in (old, new, onto))
    entries, edits = {}, {}
    for path in (file.path for file in store.change(old, new).files):
        if present.blob(path) in (before.blob(path), after.blob(path)):
            entries[path] = after.entry(path)
        else:
            edits[path] = _merged(store, path, present.read(path), before.read(path), after.read(path), choose)
    return store.edited(store.with_entries(onto, entries), edits)


def ours(path: str, own: Text, base: Text, other: Text) -> Text:
    return own


def theirs(path: str, own: Text, base: Text, other: Text) -> Text:
    return other


def nearest_to(result: Files) -> Choice:
    """Choose the side that `result` kept, or both sides where each added lines and it kept both."""

    def choose(path: str, own: Text, base: Text, other: Text) -> Text:
        if (text := result.read(path)) is None and None in (own, other):
            return None
        kept = _lines(text)
        sides = [side for side in (other, own) if side is not None]
        sides += [own + other] if base == b"" and own and other else []
        return max(sides, key=lambda side: 2 * (_lines(side) & kept).total() - (_lines(side) - kept).total())

    return choose


def distance(one: Text, other: Text) -> int:
    """The number of lines that only one of the two texts has."""
    first, second = _lines(one), _lines(other)
    return (first - second).total() + (second - first).total() + (one != other)


def _lines(text: Text) -> Counter[bytes]:
    return Counter(filter(None, map(bytes.strip, (text or b"").splitlines())))


def _merged(store: TreeStore, path: str, own: Text, base: Text, other: Text, choose: Choice) -> Text:
    texts = [text for text in (own, base, other) if text is not None and len(text) <= SIZE_LIMIT and b"\0" not in text]
    if len(texts) < 3:
        return choose(path, own, base, other)
    with contextlib.ExitStack() as stack:
        files = [stack.enter_context(store.scratch_index()) for _ in texts]
        for file, text in zip(files, texts, strict=True):
            file.write_bytes(text)
        options = ("-p", "--diff3", f"--marker-size={_MARKER_SIZE}")
        output = git("merge-file", *options, *map(str, files), cwd=store.repo.root, ok=range(128))
    return _CONFLICT.sub(lambda found: choose(path, found[1], found[2], found[3]) or b"", output)
