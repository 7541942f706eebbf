"""The stage for the steps of the check that are not tests."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts


def guards(judge: JudgeContext, facts: Facts) -> Facts:
    """Ask whether what a guard, compiler or linter rejected on the base was fixed, or only hidden."""
    with_failing_test = {case.step for case in facts.base_run.failures if case.outcome == "failed"}
    red = [index for index, step in enumerate(facts.base_run.steps) if not (step.green or index in with_failing_test)]
    if not red or len(facts.base_run.steps) != len(facts.run.steps):  # or else the base's set-up failed
        return facts
    from truegreen.judge.guards.steps import RedSteps

    steps = RedSteps(judge, facts)
    return replace(facts, on_check=(*facts.on_check, *(one for index in red for one in steps.observations(index))))
