"""jest, through hooks/jest.cjs."""

from __future__ import annotations

from truegreen.runners.base import Report, Step
from truegreen.runners.journal import read_journals
from truegreen.runners.node import hook_node


class Jest:
    name = "jest"

    def named_by(self, words: list[str]) -> bool:
        return words[0] == "jest" and {
            "--version",
            "-v",
            "--help",
            "--listTests",
            "--showConfig",
            "--clearCache",
        }.isdisjoint(words)

    def prepare(self, step: Step, env: dict[str, str]) -> None:
        hook_node(step, env)

    def read(self, step: Step) -> Report | None:
        return read_journals(step, self.name)
