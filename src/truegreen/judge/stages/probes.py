"""The stage that probes the tests that went green."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.replay.comparison import Replay
from truegreen.runners.results import CheckRun


def probes(judge: JudgeContext, facts: Facts) -> Facts:
    """Run variants of the tests that went green, and of the source. On a green base, those are the change's own."""
    from truegreen.judge.probes.probe import probe
    from truegreen.judge.probes.subject import Trees

    assert facts.replay
    red: CheckRun = facts.base_run
    fixed = facts.replay.fixed_tests()
    if facts.base_source_run and not fixed:
        red = facts.base_source_run
        fixed = Replay(facts.scan, red, facts.run, facts.run).fixed_tests()
    fixed = [case for case in fixed if case.id not in facts.flaky]
    trees = Trees(facts.head, facts.base_source_tree, facts.marks, facts.trace)
    found, not_checked = probe(judge.checker, facts.replay, trees, fixed, red, judge.goal)
    return replace(facts, on_check=(*facts.on_check, *found)).adding((), not_checked)
