"""Calls an agent other than the worker, a challenger, an examiner or a reviewer, in a copy of its own."""

from __future__ import annotations

import contextlib
import math
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from truegreen.agents import Agent, Reply, Task
from truegreen.agents.sandbox_access import AgentAccess
from truegreen.agents.usage_limits import Failover, LimitTooLong
from truegreen.core.quoting import plain
from truegreen.core.serialization import pack, unpack
from truegreen.core.text import clip
from truegreen.masking import Masker, scrub
from truegreen.workspace.context import RunContext
from truegreen.workspace.copies import Copy
from truegreen.workspace.disk import write_whole
from truegreen.workspace.under_agent import agent_at_work


class SecondAgents(NamedTuple):
    examiner: Agent | None = None
    reviewer: Agent | None = None
    challenger: Agent | None = None
    fallback: Agent | None = None  # works in place of the worker during a usage limit


class NoAnswer(Exception):
    """The agent did not do its work. The text completes a sentence that starts with its role."""


class Account(NamedTuple):
    """Where the judge's progress is shown, and where a second agent's calls are kept and paid for."""

    say: Callable[[str], None] = lambda doing: None
    charge: Callable[[Reply], None] = lambda reply: None
    left: Callable[[], tuple[float, float]] = lambda: (math.inf, math.inf)  # seconds and dollars
    folder: Callable[[], Path | None] = lambda: None  # for its prompt and its output
    say_waiting: Callable[[str], None] = lambda why: None
    failover: Callable[[Agent], Failover] = Failover  # who works in this agent's place during a usage limit


class _Work(msgspec.Struct, frozen=True):
    """A second agent's finished work, as it is saved for `resume`."""

    start: str  # the tree that it was given
    tree: str  # the tree that it left
    message: str
    cost: float | None


class SecondAgentCaller:
    def __init__(self, context: RunContext, account: Account) -> None:
        self._context = context
        self._account = account
        self._copies: dict[str, Copy] = {}
        self._costs: dict[str, float] = {}

    @cached_property
    def mask(self) -> Masker:
        """Removes secrets from what goes into a prompt."""
        return Masker(self._context.repo.root, self._context.folder)

    def copy_for(self, role: str) -> Copy:
        if role not in self._copies:
            self._copies[role] = self._context.acquire_copy(role)
        return self._copies[role]

    def diff(self, base: str, head: str) -> str:
        """The change as text for a prompt."""
        patch = self._context.store.git("diff-tree", "-r", "-p", "-M", "--no-ext-diff", "--no-textconv", base, head)
        return plain(self.mask(patch.decode(errors="replace")))

    def cost_of(self, role: str) -> float | None:
        """What the agents in this role have reported so far, in dollars."""
        return self._costs.get(role)

    def call(self, agent: Agent, role: str, prompt: str, tree: str, *, waits: bool = False) -> Reply:
        """Have `agent` work in a copy of `tree`, after any usage limit if it `waits`. Raises NoAnswer if it fails."""
        account = self._account
        failover = account.failover(agent) if waits else Failover(agent)
        try:
            reply = self._call_once(failover.choose(), role, prompt, tree)
            while waits and failover.retries(
                failover.failure_of(reply), worked=False, seconds_left=account.left()[0], say=account.say_waiting
            ):
                reply = self._call_once(failover.choose(), role, prompt, tree)
        except LimitTooLong as limit:
            raise NoAnswer(f"could not work: {limit}") from None
        if reply.failure:
            raise NoAnswer(f"could not work ({reply.failure.kind}): {quoted(reply.failure.message)}")
        if reply.timed_out:
            raise NoAnswer("ran out of time")
        return reply

    def work_on(self, agent: Agent, role: str, prompt: str, tree: str) -> tuple[str, str]:
        """The agent's final message and the tree that it left. A resumed attempt gets the saved ones."""
        file = folder / f"{role}-work.json" if (folder := self._account.folder()) else None
        with contextlib.suppress(OSError, ValueError, msgspec.MsgspecError):
            if file and (saved := unpack(file.read_bytes(), _Work)).start == tree:
                self._add_cost(role, saved.cost)
                return saved.message, saved.tree
        reply = self.call(agent, role, prompt, tree, waits=True)
        left = self.copy_for(role).snapshot()
        if file:
            write_whole(file, pack(_Work(tree, left, self.mask(reply.message), reply.cost)))
        return reply.message, left

    def _add_cost(self, role: str, cost: float | None) -> None:
        if cost is not None:
            self._costs[role] = self._costs.get(role, 0) + cost

    def _call_once(self, agent: Agent, role: str, prompt: str, tree: str) -> Reply:
        task = self._task(agent, role, prompt, tree)
        try:
            with agent_at_work():
                reply = agent.work(task)
        except Exception as error:  # a bug in an agent that is a function must not cost the user the run
            raise NoAnswer(f"raised {quoted(repr(error))}") from error
        self._account.charge(reply)
        self._add_cost(role, reply.cost)
        return reply

    def _task(self, agent: Agent, role: str, prompt: str, tree: str) -> Task:
        seconds, dollars = self._account.left()
        if seconds <= 0 or dollars <= 0:
            raise NoAnswer("was not called, as the budget is used up")
        self._account.say(f"the {role} is working")
        copy = self.copy_for(role)
        site = self._context.prepare(copy, self._context.store.without_large(tree), agent=AgentAccess(agent))
        prompt_file = copy.scratch("prompt") / "prompt.txt"
        prompt_file.write_text(prompt, encoding="utf-8", errors="replace")
        folder = self._account.folder() or copy.scratch("log")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{role}-prompt.txt").write_bytes(prompt_file.read_bytes())
        env = {**site.env, "TRUEGREEN_PROMPT_FILE": str(prompt_file), "TRUEGREEN_ATTEMPT": "1", "TRUEGREEN_ROLE": role}
        return Task(
            prompt=prompt,
            prompt_file=prompt_file,
            attempt=1,
            timeout=max(1.0, min(self._context.settings.timeout, seconds)),
            site=replace(site, env=env),
            scratch=copy.scratch("agent"),
            log=folder / f"{role}.log",
            report=lambda doing: None,  # what an examiner does would name its tests
            max_cost=dollars,
        )


def quoted(text: str, limit: int = 200) -> str:
    """One short line of an agent's words, with no secrets."""
    return clip(scrub(text, os.environ), limit)
