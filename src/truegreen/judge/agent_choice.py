"""Turns the library's agent arguments, and the settings that name agents, into agents."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from typing import NamedTuple

from truegreen.agents import NAMES, Agent, CallableAgent, CommandAgent, Reply, Task
from truegreen.agents.find import named_agent
from truegreen.agents.program import Program
from truegreen.agents.usage_limits import Failover, Limits
from truegreen.core.errors import AgentError, UsageError
from truegreen.judge.second_agents import SecondAgents
from truegreen.settings import Settings
from truegreen.workspace.process import shell

OwnAgent = Agent | Callable[[Task], Reply | str | None]


class GivenAgents(NamedTuple):
    """The caller's arguments for the second agents. None leaves one to the settings."""

    examiner: str | OwnAgent | None = None
    reviewer: str | OwnAgent | None = None
    challenger: str | OwnAgent | None = None
    fallback: str | OwnAgent | None = None

    def as_settings(self) -> dict[str, str | None]:
        return {role: named(agent) for role, agent in self._asdict().items()}

    def objects(self) -> tuple[str, ...]:
        """The roles that were given as objects, which no record can hold."""
        return tuple(role for role, agent in self._asdict().items() if not isinstance(agent, str | None))


def second_agents_for(settings: Settings, given: GivenAgents, worker: Agent | None = None) -> SecondAgents:
    """If `worker` is a named agent program, it is also the challenger, unless the settings say otherwise."""
    return SecondAgents(
        _agent("examiner", settings.examiner if given.examiner is None else given.examiner),
        _agent("reviewer", settings.reviewer if given.reviewer is None else given.reviewer),
        challenger_for(settings, given.challenger, worker)
        if settings.challenge and settings.challenge_rounds
        else None,
        _fallback(settings, given.fallback) if worker else None,
    )


def _fallback(settings: Settings, given: str | OwnAgent | None) -> Agent | None:
    """It gets neither `model` nor `agent_args`, which are for the first agent. An empty one turns the setting off."""
    agent = _agent("fallback", (settings.fallback if given is None else given) or None)
    if isinstance(agent, CommandAgent):
        if not settings.setup:
            _require_program("fallback", agent.command)
        return CommandAgent(agent.command, "the fallback command")
    return agent


def failover_for(agent: Agent, worker: Agent, fallback: Agent | None, limits: Limits) -> Failover:
    """The fallback stands in for the worker, also where that is its own challenger."""
    if _identity(agent) != _identity(worker):
        return Failover(agent)
    same_limit = getattr(agent, "model", None) == getattr(worker, "model", None)
    return Failover(agent, fallback, limits, "agent" if same_limit else "challenger")


def _identity(agent: Agent) -> object:
    if isinstance(agent, CommandAgent | CallableAgent):
        return agent.command if isinstance(agent, CommandAgent) else agent.fn
    return type(agent) if isinstance(agent, Program) else agent


def named(agent: str | OwnAgent | None) -> str | None:
    """What the settings can hold of an agent argument."""
    return agent if isinstance(agent, str) else None


def challenge_setting(challenge: bool | None, challenger: str | OwnAgent | None) -> bool | None:
    """Naming a challenger turns the challenge on, whatever the settings file says."""
    if challenge is False and challenger is not None:
        raise UsageError("give either --challenger or --no-challenge, not both")
    return True if challenger is not None else challenge


def challenger_for(
    settings: Settings, given: str | OwnAgent | None = None, worker: Agent | None = None
) -> Agent | None:
    program = worker.name if isinstance(worker, Program) else None
    choice = next((one for one in (given, settings.challenger, program) if one is not None), None)
    if isinstance(choice, str) and choice.strip().lower() == program:
        return _agent("challenger", program, settings.challenger_model or settings.model, settings.agent_args)
    agent = _agent("challenger", choice, settings.challenger_model)
    if settings.challenger_model and (isinstance(agent, CommandAgent | CallableAgent) or (worker and not agent)):
        raise UsageError("--challenger-model goes with the name of an agent, as in --challenger codex")
    if isinstance(agent, CommandAgent) and not settings.setup:  # `setup` may install the program
        _require_program("challenger", agent.command)
    return agent


def _require_program(role: str, command: str) -> None:
    """Refuse a command whose first word the shell does not know, before any work is paid for."""
    first = re.match(r"\s*(?:\w+=[\w./:-]*\s+)*(\w[\w.-]*|/[\w./-]+)(?=\s+[^\s(]|\s*\Z)", command)
    if not first or "PATH=" in first[0] or shutil.which(first[1]):
        return
    asked = subprocess.run(shell(f"command -v {first[1]}"), stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if asked.returncode != 0:  # nor is it a keyword or a built-in command
        raise UsageError(
            f"the {role} cannot be used: there is no program `{first[1]}`; correct the command, or install it"
        )


def _agent(role: str, given: str | OwnAgent | None, model: str | None = None, args: Sequence[str] = ()) -> Agent | None:
    if not isinstance(given, str):
        return given if given is None or isinstance(given, Agent) else CallableAgent(given)
    if not (word := given.strip()):
        raise UsageError(f"the {role} is empty; give an agent's name or a shell command")
    # One word that is no program is a plug-in's name, or a typing error to catch before any work is paid for.
    if word.lower() not in NAMES and (not re.fullmatch(r"[\w-]+", word) or shutil.which(word)):
        return CommandAgent(given)
    try:
        return named_agent(word, model, args, otherwise=f"give --{role} a shell command")
    except (AgentError, UsageError) as error:
        error.args = (f"the {role} cannot be used: {error}",)
        raise
