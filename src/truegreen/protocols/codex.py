"""Codex's hooks."""

from __future__ import annotations

from truegreen.protocols.base import Protocol, patch, shell
from truegreen.protocols.draft import Draft

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import ClassVar

    from truegreen.protocols.base import Event, Json


class Codex(Protocol):
    name = "codex"
    title = "Codex"
    project_file = ".codex/hooks.json"
    user_file = "hooks.json"
    home_variable = "CODEX_HOME"
    events: ClassVar[dict[str, Event]] = {"UserPromptSubmit": "prompt", "PreToolUse": "write", "Stop": "stop"}
    matcher = "apply_patch|Bash"
    trust = "Codex skips hooks until you trust them: start `codex`, trust this folder, and approve them in `/hooks`."

    def use(self, draft: Draft, tool: str, given: Json) -> None:
        if tool == "Bash":
            shell(draft, given["command"], given.get("workdir"))
        elif tool == "apply_patch":
            patch(draft, given["command"])
        else:
            super().use(draft, tool, given)


PROTOCOL = Codex()
