"""Makes the observation for a place in the added source."""

from __future__ import annotations

from truegreen.core.text import clip
from truegreen.judge.levels import Basis
from truegreen.judge.observations import Observation
from truegreen.judge.signals.examples import Example
from truegreen.languages.tree import Node


def observation_at(kind: str, node: Node, words: str, basis: Basis, example: Example | None = None) -> Observation:
    """`words` complete "line 3 ...". The evidence is that line, and the test's."""
    evidence = f"+ {clip(node.source.text.split(chr(10))[node.line - 1], 200)}"
    if example:
        evidence += f"\n{example.place}: {clip((example.assertion.row or example.assertion.entry).text, 160)}"
    return Observation(kind, node.source.path, node.line, f"line {node.line} {words}", evidence, basis)
