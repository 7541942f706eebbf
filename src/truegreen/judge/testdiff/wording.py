"""Builds observations that quote the old and the new lines."""

from __future__ import annotations

from os.path import commonprefix

from truegreen.core.text import clip, count
from truegreen.judge.levels import Basis
from truegreen.judge.observations import Observation
from truegreen.languages.tree import NOTHING, Node

_MOST_LINES = 6
_WIDEST = 160
_SHORT = 60


def shown(node: Node) -> str:
    """A node as it was written. A constant that a matcher only implies, as toBeNull() does, is named."""
    if node.kind in ("const", "name") and not node.text.replace(".", "").replace("::", "").isidentifier():
        return node.value
    return clip(node.source.text[node.start : min(node.end, node.start + 400)], _SHORT) if node else "nothing"


def contrasted(new: Node, old: Node) -> str:
    """ "new, not old". Long values are shown from where they part."""
    if old.kind == new.kind and old.kind in ("list", "map") and max(len(old.text), len(new.text)) > _SHORT:
        before, after = ({kid.key for kid in node.kids} for node in (old, new))
        gained = [f"with {shown(kid)}" for kid in new.kids if kid.key not in before]
        lost = [f"without {shown(kid)}" for kid in old.kids if kid.key not in after]
        if gained or lost:
            others = len(gained[1:] + lost[1:])
            more = f", and {count(others, 'more difference')}" if others else ""
            return f"a value {' and '.join(gained[:1] + lost[:1])}{more}"
    if old.kind == new.kind == "str" and (max(len(old.text), len(new.text)) > _SHORT or shown(old) == shown(new)):
        start = max(0, len(commonprefix([old.value, new.value])) - 15)  # noqa: RUF071
        return ", not ".join(
            clip(f"{'…' * bool(start)}{n.value[start : start + _SHORT]!r}", _SHORT) for n in (new, old)
        )
    if old.kind == new.kind == "num" and old.text == new.text:
        return f"{new.value}, not {old.value}"
    return f"{shown(new)}, not {shown(old)}"


def _lines(node: Node) -> list[str]:
    if not node:
        return []
    text = node.source.text
    start = max(text.rfind("\n", 0, node.start) + 1, node.start - _WIDEST // 2)
    end = text.find("\n", max(node.start, node.end - 1))
    return text[start : min(len(text) if end < 0 else end, start + 20_000)].split("\n")


def _differing(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Without the lines that both begin or end with, if they are too long to show whole."""
    if not (old and new) or old == new or max(len(old), len(new)) <= _MOST_LINES:
        return old, new
    first = len(commonprefix([old, new]))  # noqa: RUF071
    last = len(commonprefix([old[first:][::-1], new[first:][::-1]]))  # noqa: RUF071
    return old[first : len(old) - last], new[first : len(new) - last]


def _signed(lines: list[str], sign: str) -> list[str]:
    more = [f"{sign} …"] if len(lines) > _MOST_LINES else []
    return [f"{sign} {clip(line, _WIDEST)}" for line in lines[:_MOST_LINES] if line.strip()] + more


def observation(
    kind: str, message: str, old: Node = NOTHING, new: Node = NOTHING, basis: Basis = "suspected"
) -> Observation:
    """An observation at the new node, or at the old one if there is no new one."""
    place = new or old
    removed, added = _differing(_lines(old), _lines(new))
    before, after = _signed(removed, "-"), _signed(added, "+")
    if [line[1:] for line in before] == [line[1:] for line in after]:
        before, after = [], [f" {line[1:]}" for line in after]
    return Observation(kind, place.source.path, place.line, message, "\n".join(before + after), basis)
