"""What the comparison of old and new tests showed, and how each record is put into words."""

from __future__ import annotations

from typing import NamedTuple

from truegreen.core.text import clip
from truegreen.judge.strength.calls import ANY_WORD
from truegreen.judge.strength.mutations import Mutant
from truegreen.judge.trace.records import Call
from truegreen.runners.results import CaseResult


class MissedAnswer(NamedTuple):
    """The old test fails when this call gives a wrong answer, and the change's tests do not."""

    test: CaseResult
    call: Call
    wrong: str
    still_made: bool  # some test of the change makes the call

    def message(self, description: str) -> str:
        if self.still_made or not description:
            return _misses(self.test, description)
        return f"{description}; a call that it checked is no longer made"

    def evidence(self, quoted: str) -> str:
        call = self.call
        made = f"{call.site.function}({clip(call.arguments.replace(ANY_WORD, '…'), 120)})"
        result = f"{made} {'raises' if call.raised else 'gives'} {clip(call.value, 120)}"
        if not self.still_made:
            return _lines(quoted, f"{result}; the old test checks that call, and no changed or nearby test makes it")
        return _lines(
            quoted, result, f"with {clip(self.wrong, 120)} instead, the old test fails and the new tests pass"
        )


class MissedMutant(NamedTuple):
    """The old test fails on this mutant, and the change's tests do not."""

    test: CaseResult  # as it failed
    mutant: Mutant

    def message(self, description: str) -> str:
        return _misses(self.test, description)

    def evidence(self, quoted: str) -> str:
        node = self.mutant.node
        before, after = (clip(text, 100) for text in self.mutant.lines())
        return _lines(
            quoted,
            f"with {node.source.path}:{node.line} changed from `{before}` to `{after}`,",
            f"the new tests pass and the old one fails: {clip(self.test.message, 200)}",
        )


def _misses(test: CaseResult, description: str) -> str:
    return (
        f"{description}; a fault that it caught now passes"
        if description
        else f"a fault that {test.title} caught now passes"
    )


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
