"""What a verdict must say about how its commands were confined."""

from __future__ import annotations

from truegreen.agents import Agent
from truegreen.judge.judgement import Judgement
from truegreen.workspace.stage import Stage


def describe(stage: Stage, agent: Agent) -> str:
    return (
        f"{agent.name} works in a private copy, with any permission prompts off. "
        "Nothing else confines it: it can do whatever you can."
    )


def with_confinement(judgement: Judgement, stage: Stage) -> Judgement:
    return judgement
