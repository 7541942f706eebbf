"""The stage that asks whether changed tests are as strong as before."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts


def test_strength(judge: JudgeContext, facts: Facts) -> Facts:
    """Confirm or clear doubts about rewritten tests, by running both forms on mutants of the source."""
    from truegreen.judge.strength import settle_by_mutants

    assert facts.replay
    found = settle_by_mutants(judge.checker, facts.replay, list(facts.on_check), old=facts.replay_tree, new=facts.head)
    return replace(facts, on_check=tuple(found))
