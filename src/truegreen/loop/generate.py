"""Has the agent work in its private copy, and takes a snapshot of what it left."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from truegreen.agents import Agent, Reply, Task
from truegreen.agents.sandbox_access import AgentAccess
from truegreen.agents.usage_limits import Failover
from truegreen.core.errors import AgentError, TruegreenError
from truegreen.core.text import clip
from truegreen.evidence import scrub
from truegreen.judge.challenge.records import with_tests, without_tests
from truegreen.judge.check_runner import time_left
from truegreen.loop.stop_words import blocked_reason, unfinished_work
from truegreen.records.log import RunLog
from truegreen.records.model import Attempt, counterexamples_of
from truegreen.settings import Settings
from truegreen.workspace.context import RunContext, SetupError
from truegreen.workspace.left_out import MOST_NAMED, new_ignored_files
from truegreen.workspace.process import CommandEnv
from truegreen.workspace.under_agent import agent_at_work


class Gate(Protocol):
    """The hook that refuses an agent's writes to the oracle while it works."""

    def prepare(
        self, agent: Agent, scratch: Path, root: Path, folder: str, settings: Settings, goal: str
    ) -> str | None:
        """The hook's command, or None if the agent has no such hook."""

    def notices(self, scratch: Path, reply: Reply) -> Iterable[str]:
        """What the person should know of the hook's work."""


class Generator:
    def __init__(self, agents: Failover, context: RunContext, log: RunLog, files: Sequence[str], gate: Gate) -> None:
        self._agents = agents
        self._context = context
        self._log = log
        self._files = files
        self._gate = gate
        self._copy = context.acquire_copy("agent")
        self._store = context.store
        self._set_up: set[str] = set()  # the ignored files that `setup` made
        self._costless: set[str] = set()  # the agents that are known to report no cost

    def __call__(self, prompt: str, *, start: str) -> None:
        """Make one attempt from the tree `start`, with the counterexamples so far in it, and record it."""
        attempts, replies = self._log.attempts, self._log.record.replies
        standing = counterexamples_of(attempts, replies)
        withdrawn = [one for one in counterexamples_of(attempts) if one not in standing]
        try:
            self._attempt(prompt, with_tests(self._store, without_tests(self._store, start, withdrawn), standing))
        except BaseException:
            with contextlib.suppress(TruegreenError, OSError):  # the copy keeps its claim, for the next to use it
                self._copy.save_interrupted_work()
            raise

    def _attempt(self, prompt: str, start: str) -> None:
        number = len(self._log.attempts) + 1
        self._log.begin(number, prompt)
        began = time.monotonic()
        reply, tree, names = self._work(prompt, number, start)
        attempt = Attempt(
            number=number,
            start=start,
            tree=tree,
            files=tuple(file.path for file in self._store.change(start, tree).files),
            reply=reply,
            seconds=time.monotonic() - began,
            blocked=blocked_reason(reply.message, prompt),
            left_out=tuple(path for path in self._new_ignored() if path not in self._set_up)[:MOST_NAMED],
            unfinished=self._unfinished(reply, prompt),
            agents=names,
        )
        self._log.generated(replace(attempt, reply=_bounded(reply)), self._store.patch(self._log.record.start, tree))
        self._copy.mark_saved()

    def _unfinished(self, reply: Reply, prompt: str) -> str | None:
        """An agent that was cut short has not taken back what it said the time before."""
        earlier = self._log.attempts[-1].unfinished if self._log.attempts else None
        return unfinished_work(reply.message, prompt) or (earlier if reply.timed_out or reply.failure else None)

    def _work(self, prompt: str, number: int, start: str) -> tuple[Reply, str, tuple[str, ...]]:
        """The last reply, the tree, and who made it. After a usage limit, the next call gets the work so far."""
        tree, names = start, []
        while True:
            agent, before = self._agents.choose(), tree
            reply, tree = self._call(agent, prompt, number, start, before)
            failure, blocked = self._agents.failure_of(reply), bool(blocked_reason(reply.message, prompt))
            unfinished = failure if failure and not (failure.kind == "crash" and (tree != start or blocked)) else None
            if unfinished:
                self._log.save_unfinished(number, self._store.patch(start, tree))
                self._copy.mark_saved()
            again = self._agents.retries(
                failure,
                worked=tree != before or blocked,
                seconds_left=self._log.record.settings.max_time - self._log.spent.seconds,
                say=lambda why: self._log.emit("wait", why),
            )
            names += [agent.name] if tree != before or not again else []
            if again:
                continue
            if unfinished:
                raise AgentError(f"{agent.name} could not work ({unfinished.kind}): {_safe(unfinished.message)}")
            return reply, tree, tuple(dict.fromkeys(names))

    def _call(self, agent: Agent, prompt: str, number: int, start: str, tree: str) -> tuple[Reply, str]:
        self._log.emit("generate", f"{agent.name} is working")
        try:
            site = self._context.prepare(self._copy, tree, agent=AgentAccess(agent))
        except SetupError:
            time_left(self._context)
            raise
        self._set_up = set(self._new_ignored() if self._context.settings.setup else ())
        task = self._task(prompt, number, site)
        record, folder = self._log.record, self._context.folder
        gate = self._gate.prepare(agent, task.scratch, self._copy.root, folder, record.settings, record.whole_goal)
        self._copy.mark_unsaved(start, self._log.unfinished(number))
        known = len(self._context.sandbox.refusals)
        with agent_at_work():
            reply = agent.work(replace(task, gate=gate))
        self._log.charge(reply)
        for notice in self._gate.notices(task.scratch, reply) if gate else ():
            self._log.emit("notice", _safe(notice))
        if refused := list(self._context.sandbox.refusals)[known:]:
            self._log.emit("notice", f"the sealed network refused {_safe(', '.join(refused))}; see --allow-host")
        if reply.cost is None and reply.input_tokens is not None and agent.name not in self._costless:
            self._costless.add(agent.name)
            self._log.emit("notice", f"{agent.name} reports no cost, so only attempts and time bound this run")
        return reply, self._without_plan_edits(self._copy.snapshot())

    def _without_plan_edits(self, tree: str) -> str:
        record = self._log.record
        if not (record.task and (path := record.task.path)):
            return tree
        entry = self._store.files(record.start).entry(path)
        return tree if self._store.files(tree).entry(path) == entry else self._store.with_entries(tree, {path: entry})

    def _new_ignored(self) -> list[str]:
        return new_ignored_files(self._store, self._copy.root, self._copy.index)

    def _task(self, prompt: str, number: int, site: CommandEnv) -> Task:
        prompt_file = self._copy.scratch("prompt") / "prompt.txt"
        prompt_file.write_text(prompt, encoding="utf-8", errors="replace")
        env = {**site.env, "TRUEGREEN_PROMPT_FILE": str(prompt_file), "TRUEGREEN_ATTEMPT": str(number)}
        limits, spent = self._log.record.settings, self._log.spent
        prefix = f"{self._context.folder}/" if self._context.folder else ""
        return Task(
            prompt=prompt,
            prompt_file=prompt_file,
            attempt=number,
            timeout=max(1.0, min(limits.timeout, limits.max_time - spent.seconds)),
            site=replace(site, env=env),
            scratch=self._copy.scratch("agent"),
            log=self._log.folder_of(number) / "agent.log",
            report=lambda doing: self._log.emit("activity", doing),
            max_cost=limits.max_cost - (spent.cost or 0),
            files=tuple(path.removeprefix(prefix) for path in self._files if path.startswith(prefix)),
        )


def _safe(text: str) -> str:
    return clip(scrub(text, os.environ), 400)


def _bounded(reply: Reply) -> Reply:
    """The reply as it is recorded. The agent's log has the rest."""
    return replace(reply, message=scrub(reply.message[-20_000:], os.environ))
