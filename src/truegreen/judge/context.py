"""What the stages of one judge work with."""

from __future__ import annotations

from typing import NamedTuple

from truegreen.judge.baseline import Baseline
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.heldout.hidden_tests import HiddenTests
from truegreen.judge.options import JudgeOptions
from truegreen.judge.rules.commands import RuleJudge
from truegreen.judge.second_agents import SecondAgentCaller
from truegreen.settings import Settings
from truegreen.workspace.context import RunContext
from truegreen.workspace.store import Store


class JudgeContext(NamedTuple):
    options: JudgeOptions
    copies: RunContext
    checker: CheckRunner
    baseline: Baseline
    rules: RuleJudge
    hidden: HiddenTests
    caller: SecondAgentCaller

    @property
    def store(self) -> Store:
        return self.copies.store

    @property
    def settings(self) -> Settings:
        return self.options.settings

    @property
    def base(self) -> str:
        return self.options.base

    @property
    def challenged_base(self) -> str:
        """What the challenger compares the change with. For a plan's last step, that is the start of the plan."""
        return (self.options.task and self.options.task.since) or self.base

    @property
    def goal(self) -> str:
        return self.options.goal

    @property
    def in_loop(self) -> bool:
        return self.options.mode == "loop"
