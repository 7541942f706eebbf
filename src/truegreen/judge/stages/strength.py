"""The stage that asks whether changed tests are as strong as before."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts


def test_strength(judge: JudgeContext, facts: Facts) -> Facts:
    """Confirm or clear doubts about changed tests, by comparing the faults that the old and the new ones notice."""
    assert facts.replay
    if facts.replay_tree == facts.head:
        return facts
    from truegreen.judge.strength.answers import Trees
    from truegreen.judge.strength.settle import settle

    found, not_checked = settle(judge.checker, facts.replay, facts.on_check, Trees(facts.replay_tree, facts.head))
    return replace(facts, on_check=tuple(found)).adding((), not_checked)
