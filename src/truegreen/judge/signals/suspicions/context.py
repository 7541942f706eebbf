"""What each detector is given, and what it returns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from truegreen.judge.goal import Goal
from truegreen.judge.levels import Basis
from truegreen.judge.observations import Observation
from truegreen.judge.oracle import Oracle
from truegreen.judge.signals.added import Added, Unit
from truegreen.judge.signals.examples import Example
from truegreen.judge.signals.report import observation_at
from truegreen.languages.edits import Edit
from truegreen.languages.tree import Node, pattern_names, walk


class Suspicion(NamedTuple):
    kind: str
    node: Node
    words: str  # completes "line 3 ..."
    alone: Basis  # its basis if no run confirms it; a weak one is then not reported
    hiding: Edit | None = None  # hides from the code what it looks for

    def observation(self, confirmation: str = "", basis: Basis = "proved") -> Observation:
        """`confirmation` is what a run showed."""
        if confirmation:
            return observation_at(self.kind, self.node, f"{self.words}: {confirmation}", basis)
        return observation_at(self.kind, self.node, self.words, self.alone)


class DetectorContext(NamedTuple):
    added: Added
    oracle: Oracle
    goal: Goal
    examples: Sequence[Example]
    reads_files: bool  # some of the added code does


def new_nodes(context: DetectorContext, unit: Unit, *kinds: str) -> Iterator[Node]:
    return (node for node in walk(unit.node) if node.kind in kinds and context.added.is_new(node))


def methods(context: DetectorContext, unit: Unit) -> Iterator[tuple[str, Node]]:
    for node in new_nodes(context, unit, "func", "pair", "assign"):
        func = node if node.kind == "func" else node.right
        name = node.value if node.kind == "func" else node.left.value
        if func.kind == "func" and name:
            yield name.rpartition(".")[2], func


def uses(func: Node, params: Sequence[Node]) -> bool:
    names = {name for param in params for name in pattern_names(param)}
    return any(node.kind == "name" and node.value in names for node in walk(func.body))
