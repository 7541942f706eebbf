"""The agent that does a run's work, and the template of its prompt, as the settings name them."""

from __future__ import annotations

from pathlib import Path

from truegreen.agents import Agent, CallableAgent, CommandAgent, find_agent
from truegreen.core.errors import UsageError
from truegreen.core.text import read_typed
from truegreen.judge.agent_choice import OwnAgent
from truegreen.loop.steer import checked_template
from truegreen.settings import Settings
from truegreen.settings.resolve import overridden


def worker_for(settings: Settings, own: OwnAgent | None) -> Agent:
    if own is not None:
        return own if isinstance(own, Agent) else CallableAgent(own)
    if settings.agent_cmd is None:
        return find_agent(settings.agent, model=settings.model, args=settings.agent_args)
    if settings.agent:
        raise UsageError("the settings give both agent and agent_cmd; keep one")
    if settings.model or settings.agent_args:
        raise UsageError("--model and --agent-arg go with --agent; with --agent-cmd, put them in the command")
    if not settings.agent_cmd.strip():
        raise UsageError("the agent command is empty")
    return CommandAgent(settings.agent_cmd)


def worker_again(settings: Settings, recorded: str | None, own: OwnAgent | None) -> Agent:
    """The worker of a recorded run or plan. `recorded` is its name, so PATH is not searched for another program."""
    name = None if settings.agent_cmd else recorded
    return worker_for(overridden(settings, "", agent=name, model=settings.model, agent_args=settings.agent_args), own)


def read_template(path: Path) -> str:
    return checked_template(read_typed(path, "the template"), path.name)
