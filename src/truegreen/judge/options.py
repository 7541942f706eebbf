"""Everything that a caller decides about a judge."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from truegreen.judge.baseline import CacheUse
from truegreen.judge.challenge.records import Counterexample
from truegreen.judge.heldout.plan import HeldOutPlan
from truegreen.judge.observations import Observation
from truegreen.judge.old_failures import OldFailures
from truegreen.judge.plan_task import TaskTerms
from truegreen.judge.scan import Permit
from truegreen.judge.second_agents import Account, SecondAgents
from truegreen.runners.results import CheckRun
from truegreen.settings import Settings


class JudgeOptions(Struct, frozen=True, kw_only=True):
    # In the loop, a green base needs a test that fails without the change, and faults that the agent can fix are red.
    mode: Literal["verify", "loop", "stop hook"]
    settings: Settings
    goal: str
    base: str  # the git tree that changes start from, without any held-out tests
    commit: str  # the commit under it
    folder: str  # where the check runs, from the root
    installed: str = ""  # the tree whose dependencies the user has, if that is not the base
    base_run: CheckRun | None = None  # the check's result on the base, if the caller has it
    cache: CacheUse = "off"  # of results for the base
    held_out: HeldOutPlan | None = None  # if given, copies are isolated from the checkout
    agents: SecondAgents = SecondAgents()
    account: Account = Account()
    deadline: float | None = None  # by `time.monotonic`
    task: TaskTerms | None = None  # if the change is one task of a plan
    # Given the runs of the base and of the change, chooses failures that count for nothing.
    leave_out: Callable[[CheckRun, CheckRun], OldFailures] | None = None
    permit: Permit | None = None


class AttemptFacts(Struct, frozen=True, kw_only=True):
    """What a loop knows of one attempt, and of those before it."""

    notes: tuple[Observation, ...] = ()  # to add to the judgement
    logs: Path | None = None  # for the check's output
    counterexamples: tuple[Counterexample, ...] = ()  # of the challenges so far
    challenge_rounds: int = 0
    may_ask: bool = False  # a task with no proof can still be sent back for one
    says_unchanged: bool = False  # the agent says that its task needs no change
    unfinished: str | None = None  # what the agent says remains to be done
