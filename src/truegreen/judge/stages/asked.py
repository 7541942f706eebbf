"""The stage that asks whether the goal called for the edits that the replay found."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.runners.results import CaseResult, CheckRun


def asked(judge: JudgeContext, facts: Facts) -> Facts:
    if not any(one.counts and one.runs for one in facts.on_check):
        return facts
    from truegreen.judge.goal import Goal
    from truegreen.judge.replay.asked import Asked

    runs: list[CheckRun] = []

    def run_without_change(only: list[CaseResult] | None) -> CheckRun:
        tree = judge.store.edited(facts.head, facts.scan.oracle.base_source(), modes_from=judge.base)
        if tree == facts.head:
            return facts.run
        runs.append(judge.checker.run(tree, "running the edited tests without the change", only=only))
        return runs[-1]

    def run_edited(edits: dict[str, bytes], case: CaseResult) -> CheckRun:
        tree = judge.store.edited(facts.replay_tree, edits, modes_from=judge.base)
        return judge.checker.run(tree, "running a test without one part of the change", only=[case])

    assert facts.replay
    weighing = Asked(facts.replay, Goal(judge.goal), facts.on_check, run_without_change, run_edited)
    found = weighing.observations(judge.settings.refactor)
    return replace(facts, on_check=tuple(found), base_source_run=runs[0] if runs else None)
