"""What the sandbox lets an agent reach outside its copy: its state and login folders, and its model's hosts."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from truegreen.agents import Agent, CommandAgent
from truegreen.agents.program import Program
from truegreen.agents.registry import NAMES, driver_for
from truegreen.workspace.sandbox.backend import Access
from truegreen.workspace.sandbox.places import real

_BASE_URL = re.compile(
    r"(ANTHROPIC|OPENAI|AZURE|GOOGLE|GEMINI|OPENROUTER|OLLAMA|LITELLM|DEEPSEEK|MISTRAL|GROQ|XAI|LM_STUDIO|COPILOT)"
    r"\w*_(BASE_URL|API_BASE)"
)
_XDG = {
    "XDG_CONFIG_HOME": "~/.config/",
    "XDG_DATA_HOME": "~/.local/share/",
    "XDG_STATE_HOME": "~/.local/state/",
}
# Parts of an agent's state that hold instructions or code. They are read-only, since later sessions use them too.
_READ_ONLY = (
    "settings.json", "settings.local.json", "config.toml", "opencode.json", "opencode.jsonc", "hooks.json", "mcp.json",
    "mcp-config.json", "CLAUDE.md", "AGENTS.md", "GEMINI.md", "copilot-instructions.md", "hooks", "commands", "agents",
    "skills", "plugins", "installed-plugins", "extensions", "rules", "local",
)  # fmt: skip


class AgentAccess(NamedTuple):
    """Describes an agent to the sandbox."""

    agent: Agent

    @property
    def name(self) -> str:
        return self.agent.name

    @property
    def in_process(self) -> bool:
        return not isinstance(self.agent, Program | CommandAgent)

    def state(self) -> dict[Path, Access]:
        return _state_of(self.agent)

    def hosts(self) -> list[str]:
        return _hosts_of(self.agent)


def _state_of(agent: Agent) -> dict[Path, Access]:
    """The agent's state files. A shell command may start any agent program, so it gets those of every program."""
    owners: list[object] = [*_programs()] if isinstance(agent, CommandAgent) else [agent]
    paths: dict[Path, Access] = {}
    for owner in owners:
        for path in real(_state_paths(owner)):
            if owner is agent and not path.suffix and "Library" not in path.parts:
                with contextlib.suppress(OSError):
                    path.mkdir(mode=0o700, parents=True, exist_ok=True)
            paths[path] = "write"
            paths |= {path / name: "read" for name in _READ_ONLY if not os.path.islink(path / name)}
    if sys.platform == "darwin" and paths:  # logins are kept there, and a renewed one that is not saved is lost
        paths |= dict.fromkeys(real([os.path.expanduser("~/Library/Keychains")]), "write")
    return paths


def _state_paths(owner: object) -> list[str]:
    """The usual places, and those that the user's variables move them to. Not every program obeys the XDG ones."""
    usual = getattr(owner, "state", ())
    if override := os.environ.get(getattr(owner, "state_variable", "")):
        usual = (os.path.join(override, getattr(owner, "state_in_variable", "")),)
    moved = [
        os.path.join(folder, path.removeprefix(prefix))
        for name, prefix in _XDG.items()
        if os.path.isabs(folder := os.environ.get(name, ""))
        for path in usual
        if path.startswith(prefix)
    ]
    return [*map(os.path.expanduser, usual), *moved]


def _hosts_of(agent: Agent) -> list[str]:
    """The agent's hosts, and those in the user's base-URL variables. A command gets those of the programs it names."""
    hosts = list(getattr(agent, "hosts", ()))
    if isinstance(agent, CommandAgent):
        words = set(re.findall(r"[\w-]+", agent.command))
        hosts += [host for program in _programs() if words & set(program.programs) for host in program.hosts]
    for name, value in os.environ.items():
        with contextlib.suppress(ValueError):
            if _BASE_URL.fullmatch(name) and (url := urlsplit(value)).hostname:
                host = f"[{url.hostname}]" if ":" in url.hostname else url.hostname
                hosts.append(f"{host}:{url.port or (80 if url.scheme == 'http' else 443)}")
    return hosts


def _programs() -> list[type[Program]]:
    return [driver_for(name) for name in NAMES]
