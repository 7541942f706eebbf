"""The format of a run's record. Fields may be added with defaults; any other change needs a new FORMAT."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from truegreen.agents.base import Reply
from truegreen.core.verdict import Verdict
from truegreen.judge.challenge.records import Counterexample
from truegreen.judge.heldout.plan import HeldOutPlan
from truegreen.judge.judgement import Judgement
from truegreen.settings import Settings

FORMAT = 1

StopReason = Literal["earned", "review", "blocked", "stalled", "attempts", "time", "cost", "holdout", "accepted"]


class Spent(Struct, frozen=True):
    """A figure that the agent never reported is None."""

    seconds: float = 0.0
    cost: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


class Outcome(Struct, frozen=True):
    verdict: Verdict
    stop: StopReason
    reason: str


class Attempt(Struct, frozen=True):
    number: int
    start: str  # the git tree that it began from
    tree: str  # and the one that it left
    files: tuple[str, ...]  # what differs between them
    reply: Reply
    seconds: float
    blocked: str | None = None
    judgement: Judgement | None = None
    left_out: tuple[str, ...] = ()  # new files that git ignores, and that are therefore not in the tree
    carried: bool = False  # no agent was called: the tree comes from other runs of the plan
    agents: tuple[str, ...] = ()  # who made it, in order: the run's agent, its fallback, or both
    unfinished: str | None = None  # what the agent says remains to be done


class UserReply(Struct, frozen=True, kw_only=True):
    """What the person said to a run that had stopped."""

    text: str
    after: int  # how many attempts had been made
    question: str | None = None  # the agent's, if it was blocked
    rejected: str | None = None  # the git tree that awaited review, if the reply turned it down
    withdrawn: tuple[Counterexample, ...] = ()  # those that the person took out of the check


class TaskOfPlan(Struct, frozen=True, kw_only=True):
    """What a run knows of the plan that it is a task of."""

    plan: str  # the plan's id
    key: str
    number: int  # from 1; 0 for the last step, which checks all the tasks together
    title: str
    file: str  # the plan file's absolute path
    path: str | None = None  # the same from the root, if the file is in the run's trees
    section: str = ""  # the headings that the task is under
    context: str = ""  # the plan's text outside its tasks
    done: tuple[str, ...] = ()  # the titles of the finished tasks
    later: tuple[str, ...] = ()  # and of the other open ones
    later_texts: tuple[str, ...] = ()
    has_check: bool = True  # if not, the check is a command that always passes
    since: str | None = None  # in the last step: the git tree that the plan began from
    accepted: tuple[str, ...] | None = None  # if a person accepted this change on an earlier tree: its findings there


class RunRecord(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: str
    started: float
    root: str
    folder: str  # where the check runs, from the root
    branch: str
    commit: str  # HEAD when the run began
    start: str  # the git tree of the user's files then, without what is hidden from the agent
    goal: str
    agent: str
    own_agent: bool = False  # a Python object, which a record cannot hold
    own_seconds: tuple[str, ...] = ()  # which of the second agents, such as "examiner", are Python objects
    settings: Settings
    plan: HeldOutPlan | None = None  # what is hidden from the agent, if anything was to be
    template: str | None = None  # the text of the user's template
    apply: bool = True
    spent: Spent = Spent()
    outcome: Outcome | None = None
    error: str | None = None  # why it stopped without an outcome
    applied: int | None = None  # the attempt that was put into the working tree
    not_applied: str | None = None  # why an earned change was not
    to_branch: str | None = None  # the branch that gets the change, in place of the working tree
    parent: str | None = None  # the commit that a new branch has before the change: HEAD, or the user's own work
    committed: str | None = None  # the commit on that branch
    branch_notes: tuple[str, ...] = ()  # what the user should know about the branch's contents
    rechecked: str | None = None  # why the check was run once more before applying
    changed_meanwhile: tuple[str, ...] | None = None  # how the checkout differed at the end; None if not compared
    task: TaskOfPlan | None = None
    replies: tuple[UserReply, ...] = ()
    accepted: bool = False  # the person accepted the last attempt's change

    @property
    def whole_goal(self) -> str:
        """The goal and the person's replies: what the judge takes to have been asked for."""
        return "\n\n".join([self.goal, *(reply.text for reply in self.replies)])


def last_kept(attempts: Sequence[Attempt]) -> Judgement | None:
    """The judgement of the tree that the next attempt starts from."""
    return next((a.judgement for a in reversed(attempts) if a.judgement and not a.judgement.set_aside), None)


def counterexamples_of(attempts: Sequence[Attempt], replies: Sequence[UserReply] = ()) -> tuple[Counterexample, ...]:
    """The counterexamples that have joined the check, less those that one of `replies` withdrew."""
    withdrawn = {(one.path, one.round) for reply in replies for one in reply.withdrawn}
    kept = last_kept(attempts)
    return tuple(one for one in kept.counterexamples if (one.path, one.round) not in withdrawn) if kept else ()


def answered(replies: Sequence[UserReply]) -> int:
    """How many attempts came before the person's last reply."""
    return replies[-1].after if replies else 0


def agents_of(record: RunRecord, attempts: Sequence[Attempt]) -> list[str]:
    """The names of the agents that made the attempts."""
    return list(dict.fromkeys(name for one in attempts for name in one.agents or (record.agent,))) or [record.agent]
