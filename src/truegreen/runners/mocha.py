"""mocha, through hooks/mocha.cjs."""

from __future__ import annotations

from truegreen.runners.base import Report, Step
from truegreen.runners.journal import read_journals
from truegreen.runners.node import hook_node


class Mocha:
    name = "mocha"

    def named_by(self, words: list[str]) -> bool:
        return False  # versions before 7 have no hook, and their silence is no fault

    def prepare(self, step: Step, env: dict[str, str]) -> None:
        hook_node(step, env)

    def read(self, step: Step) -> Report | None:
        return read_journals(step, self.name)
