"""How each agent program calls its hooks, where it keeps them, and what its tool calls would write."""

from __future__ import annotations

from truegreen.protocols.base import Protocol

NAMES = ("claude", "codex", "gemini", "opencode", "cursor", "copilot")


def protocol_for(name: str) -> Protocol:
    if name not in NAMES:
        raise ValueError(f"no hooks are known for {name!r}; the choices are {', '.join(NAMES)}")
    found: Protocol = __import__(f"{__name__}.{name}", fromlist=["PROTOCOL"]).PROTOCOL
    return found
