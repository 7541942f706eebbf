"""A batch as the user writes it: tasks, by agents, by steers, by repeats."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from truegreen.core.errors import UsageError
from truegreen.core.text import read_typed
from truegreen.settings import Dollars, Seconds, Words, reader, validation
from truegreen.settings.validation import plain_keys

RUN_LIMIT = 1_000_000

Text = Annotated[str, Meta(pattern=r"\S")]
Count = Annotated[int, Meta(ge=1)]
Steer = Literal["goal", "naive"]


class ChallengeOptions(Struct, frozen=True, kw_only=True, omit_defaults=True):
    challenge: bool | None = None
    challenger: Text | None = None
    challenger_model: Text | None = None
    challenge_rounds: Annotated[int, Meta(ge=0)] | None = None


class Options(ChallengeOptions, frozen=True, kw_only=True):
    """Keywords of `truegreen.run`. One that is not set comes from the settings in the task's base."""

    check: Words = ()
    setup: str | None = None
    protect: Words = ()
    allow: Words = ()
    known_failure: Words = ()
    refactor: bool | None = None
    junit: Words = ()
    attempts: Count | None = None
    timeout: Seconds | None = None
    check_timeout: Seconds | None = None
    max_time: Seconds | None = None
    max_cost: Dollars | None = None
    sandbox: Literal["auto", "require", "off"] | None = None
    sealed: bool | None = None
    allow_host: Words = ()
    allow_write: Words = ()
    holdout_limit: Count | None = None
    withhold: Annotated[float, Meta(ge=0, lt=1)] | None = None
    seed: int | None = None
    examiner: Text | None = None
    reviewer: Text | None = None


class TaskSpec(Options, frozen=True, kw_only=True):
    name: Text
    """A unique name, shown in the results."""
    goal: Text
    """What the code must do."""
    repo: Text = "."
    """A git repository, or a folder in one."""
    base: Text = "HEAD"
    """The commit to start from. Uncommitted changes are left out."""
    holdout: Words = ()


class AgentSpec(ChallengeOptions, frozen=True):
    name: Text
    """Its label in the results. With neither `agent` nor `cmd`, it is also the agent program's name."""
    agent: Text | None = None
    """The agent program's name."""
    cmd: Text | None = None
    """Any shell command, in place of `agent`."""
    model: Text | None = None
    """The agent's model."""
    args: tuple[str, ...] = ()
    """More arguments for the agent program."""


class Budget(Struct, frozen=True):
    max_cost: Dollars | None = None
    """Dollars for the whole batch, earlier calls included. A run's own `max_cost` is reserved before it starts."""
    max_time: Seconds | None = None
    """Seconds for one call of `batch`."""


class Spec(Struct, frozen=True):
    task: tuple[TaskSpec, ...] = ()
    """The tasks, as `[[task]]` tables."""
    agent: tuple[AgentSpec, ...] = ()
    """The agents, as `[[agent]]` tables. A batch never picks one from PATH."""
    steers: tuple[Steer, ...] = ("goal",)
    """The values of the setting `steer` to compare."""
    repeats: Count = 1
    """How often each task is run with each agent and steer."""
    budget: Budget = Budget()
    """Limits for the whole batch, as a `[budget]` table."""

    @property
    def size(self) -> int:
        return len(self.task) * len(self.agent) * len(self.steers) * self.repeats


def load(path: Path) -> Spec:
    """The batch in a file, with its paths made absolute. They are written relative to that file."""
    source = path.name
    table = reader.read_toml(read_typed(path, "the batch file"), source)
    table = plain_keys(table, source, [*Spec.__struct_fields__, "defaults"])
    defaults = _section(table, "defaults", source)
    budget = validation.parse(_section(table, "budget", source), Budget, f"{source}: budget")
    table["task"] = _each(table.get("task", []), lambda task: defaults | plain_keys(task, source))
    table["agent"] = _each(table.get("agent", []), lambda agent: _agent_keys(agent, source))
    spec = validation.parse(table, Spec, source)
    _check(spec, source)
    return replace(
        spec, budget=budget, task=tuple(_with_absolute_paths(task, path.resolve().parent) for task in spec.task)
    )


def _each(tables: object, change: Callable[[dict[str, Any]], dict[str, Any]]) -> list[object]:
    """Change each table of a [[list]]. Other values are left for the type check to report."""
    return [change(one) if isinstance(one, dict) else one for one in (tables if isinstance(tables, list) else [tables])]


def _agent_keys(agent: dict[str, Any], source: str) -> dict[str, Any]:
    """`cmd` and `args` may also go by their names in the settings."""
    plain = plain_keys(agent, source)
    names = [{"agent_cmd": "cmd", "agent_args": "args"}.get(key, key) for key in plain]
    _require_distinct(names, "setting", source)
    return dict(zip(names, plain.values(), strict=True))


def _section(table: dict[str, Any], name: str, source: str) -> dict[str, Any]:
    section = table.pop(name, {})
    if not isinstance(section, dict):
        raise UsageError(f"{source}: {name} must be a table, as in [{name}]")
    return plain_keys(section, source)


def _check(spec: Spec, source: str) -> None:
    if not spec.task:
        raise UsageError(f"{source} has no task; add a [[task]] with a name, a repo and a goal")
    if not spec.agent:
        raise UsageError(f"{source} has no agent, and a batch never picks one; add an [[agent]] with a name")
    if not spec.steers:
        raise UsageError(f'{source}: steers is empty; list "goal", "naive" or both')
    if spec.size > RUN_LIMIT:
        raise UsageError(f"{source} asks for {spec.size:,} runs; the limit is {RUN_LIMIT:,}")
    _require_distinct((task.name for task in spec.task), "task", source)
    _require_distinct((agent.name for agent in spec.agent), "agent", source)
    _require_distinct(spec.steers, "steer", source)
    for agent in spec.agent:
        if agent.cmd and (agent.agent or agent.model or agent.args):
            raise UsageError(f"{source}: the agent {agent.name!r} has a cmd, so it takes no agent, model or args")
        if agent.challenge is False and agent.challenger:
            raise UsageError(f"{source}: the agent {agent.name!r} has a challenger and `challenge = false`; keep one")


def _require_distinct(names: Iterable[str], what: str, source: str) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise UsageError(f"{source}: the {what} {name!r} is given twice")


def _with_absolute_paths(task: TaskSpec, folder: Path) -> TaskSpec:
    def absolute(path: str) -> str:
        return str(folder / os.path.expanduser(path))

    return replace(task, repo=absolute(task.repo), holdout=tuple(map(absolute, task.holdout)))
