"""Node's own test runner, through hooks/node_test.cjs."""

from __future__ import annotations

from truegreen.runners.base import Report, Step
from truegreen.runners.journal import read_journals
from truegreen.runners.node import hook_node


class NodeTest:
    name = "node"

    def named_by(self, words: list[str]) -> bool:
        return words[0] == "node" and "--test" in words

    def prepare(self, step: Step, env: dict[str, str]) -> None:
        hook_node(step, env)

    def read(self, step: Step) -> Report | None:
        return read_journals(step, self.name)
