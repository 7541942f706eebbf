"""Finds an agent by name, or by what is installed."""

from __future__ import annotations

from collections.abc import Sequence

from truegreen.agents.base import Agent
from truegreen.agents.registry import NAMES, driver_for
from truegreen.core.errors import AgentError, TruegreenError, UsageError

ENTRY_POINTS = "truegreen.agents"


def find_agent(name: str | None, *, model: str | None = None, args: Sequence[str] = ()) -> Agent:
    """The agent called `name`, in any letter case, or with no name, the first of `NAMES` whose program is on PATH."""
    if name is None:
        for candidate in map(driver_for, NAMES):
            if path := candidate.locate(asked=False):
                return candidate(path, model=model, args=args)
        raise AgentError(
            f"no coding agent found on PATH: install one of {', '.join(NAMES)}, or give a command with --agent-cmd"
        )
    return named_agent(name, model, args, otherwise="use --agent-cmd")


def named_agent(name: str, model: str | None, args: Sequence[str], *, otherwise: str) -> Agent:
    """The agent called `name`. If there is none, the error advises `otherwise`."""
    if name.strip().lower() not in NAMES:
        return _plugin(name.strip(), model, args, otherwise)
    program = driver_for(name.strip().lower())
    if not (path := program.locate(asked=True)):
        raise AgentError(f"{program.title} is not on PATH (no `{program.programs[0]}`): install it {program.install}")
    return program(path, model=model, args=args)


def _plugin(name: str, model: str | None, args: Sequence[str], otherwise: str) -> Agent:
    """An agent from another package, whose entry point is called as `factory(model=..., args=...)`."""
    import difflib
    from importlib.metadata import entry_points

    plugins = entry_points(group=ENTRY_POINTS)
    if name not in plugins.names:
        name = next((known for known in sorted(plugins.names) if known.lower() == name.lower()), name)
    if name not in plugins.names:
        known = [*NAMES, *sorted(plugins.names.difference(NAMES))]
        close = difflib.get_close_matches(name.lower(), known, n=1) or [k for k in known if k in name.lower()]
        advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}, or {otherwise}"
        raise UsageError(f"unknown agent {name!r}: {advice}")
    entry = plugins[name]
    try:
        agent = entry.load()(model=model, args=tuple(args))
    except TruegreenError:
        raise
    except Exception as error:
        raise AgentError(f"the agent {name} ({entry.value}) cannot load: {error!r}; reinstall its package") from error
    if not isinstance(agent, Agent):
        raise AgentError(f"the agent {name} ({entry.value}) needs a `name` and a `work` method: update its package")
    return agent
