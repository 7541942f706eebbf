"""Codex's hooks."""

from __future__ import annotations

from truegreen.agents.hook_protocol import HookProtocol, patch, shell
from truegreen.agents.pending_files import PendingFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import ClassVar

    from truegreen.agents.hook_protocol import Event, Json


class CodexHooks(HookProtocol):
    name = "codex"
    title = "Codex"
    project_file = ".codex/hooks.json"
    user_file = "hooks.json"
    home_variable = "CODEX_HOME"
    events: ClassVar[dict[str, Event]] = {"UserPromptSubmit": "prompt", "PreToolUse": "write", "Stop": "stop"}
    matcher = "apply_patch|Bash"
    activation_hint = (
        "Codex skips hooks until you trust them: start `codex`, trust this folder, and approve them in `/hooks`."
    )

    def apply_tool(self, pending: PendingFiles, tool: str, arguments: Json) -> None:
        if tool == "Bash":
            shell(pending, arguments["command"])  # it does not send the command's `workdir`
        elif tool == "apply_patch":
            patch(pending, arguments["command"])
        else:
            super().apply_tool(pending, tool, arguments)


PROTOCOL = CodexHooks()
