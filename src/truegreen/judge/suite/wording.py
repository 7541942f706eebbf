"""Findings that show the old and the new lines."""

from __future__ import annotations

from truegreen.languages.tree import NOTHING, Node
from truegreen.text import clip
from truegreen.verdict import Finding, Level

_MOST_LINES = 6
_WIDEST = 160


def shown(node: Node) -> str:
    """A node as it was written. A constant that a matcher only implies, as toBeNull() does, is named."""
    if node.kind == "const" and not node.text.isalpha():
        return node.value
    return clip(node.source.text[node.start : min(node.end, node.start + 400)], 60) if node else "nothing"


def _lines(node: Node, sign: str) -> list[str]:
    if not node:
        return []
    text = node.source.text
    start = max(text.rfind("\n", 0, node.start) + 1, node.start - _WIDEST // 2)
    end = text.find("\n", max(node.start, node.end - 1))
    lines = text[start : min(len(text) if end < 0 else end, start + 4000)].split("\n")
    more = [f"{sign} …"] if len(lines) > _MOST_LINES else []
    return [f"{sign} {clip(line, _WIDEST)}" for line in lines[:_MOST_LINES] if line.strip()] + more


def finding(kind: str, message: str, old: Node = NOTHING, new: Node = NOTHING, level: Level = "review") -> Finding:
    """It is placed at the new node, or at the old one if there is none."""
    place = new or old
    before, after = _lines(old, "-"), _lines(new, "+")
    if [line[1:] for line in before] == [line[1:] for line in after]:
        before, after = [], [f" {line[1:]}" for line in after]
    return Finding(kind, place.source.path, place.line, message, "\n".join(before + after), level)
