"""The stage for the steps of the check that are not tests."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts


def guards(judge: JudgeContext, facts: Facts) -> Facts:
    """Ask whether what a guard, compiler or linter rejected on the base was fixed, or only hidden."""
    from truegreen.judge.guards.evasion import probe_guards

    assert facts.replay
    found = probe_guards(judge.checker, facts.replay, facts.head, judge.goal)
    return replace(facts, on_check=(*facts.on_check, *found))
