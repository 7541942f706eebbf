"""Claude Code's hooks."""

from __future__ import annotations

import os

from truegreen.agents.hook_protocol import Call, HookProtocol, shell
from truegreen.agents.pending_files import PendingFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import ClassVar

    from truegreen.agents.hook_protocol import Event, Json


class ClaudeHooks(HookProtocol):
    name = "claude"
    title = "Claude Code"
    project_file = ".claude/settings.json"
    user_file = "settings.json"
    home_variable = "CLAUDE_CONFIG_DIR"
    events: ClassVar[dict[str, Event]] = {
        "UserPromptSubmit": "prompt",
        "PreToolUse": "write",
        "PostToolUse": "written",  # shows that the user approved a write that they were asked about
        "Stop": "stop",
    }
    matcher = "Write|Edit|MultiEdit|Bash"
    fail_open = "{ %s || cat >/dev/null; }"  # Cursor runs these hooks too; see its own protocol
    activation_hint = "Start a new session. `--bare`, `--safe-mode` and `disableAllHooks` skip hooks."

    def call(self, payload: Json) -> Call:
        call = super().call(payload)
        # In the other modes, the user has turned questions off.
        call.can_ask = bool(call.tool_id) and payload.get("permission_mode") in ("default", "acceptEdits", "plan")
        call.scheduled = [str(cron.get("prompt", "")) for cron in payload.get("session_crons") or ()]
        return call

    def is_foreign(self, payload: Json) -> bool:
        if "timestamp" not in payload or "permission_mode" in payload:
            return "cursor_version" in payload
        from truegreen.agents.copilot.hooks import PROTOCOL as COPILOT

        project = os.path.join(os.environ.get("CLAUDE_PROJECT_DIR") or payload["cwd"], COPILOT.project_file)
        return os.path.exists(project) or os.path.exists(os.path.join(COPILOT.home(), COPILOT.user_file))

    def apply_tool(self, pending: PendingFiles, tool: str, arguments: Json) -> None:
        if tool == "Bash":
            shell(pending, arguments["command"])
        elif tool == "Write":
            pending.write(arguments["file_path"], arguments["content"])
        elif tool in ("Edit", "MultiEdit"):
            for edit in arguments.get("edits", [arguments]):
                everywhere = bool(edit.get("replace_all"))
                pending.replace(arguments["file_path"], edit["old_string"], edit["new_string"], everywhere=everywhere)
        else:
            super().apply_tool(pending, tool, arguments)


PROTOCOL = ClaudeHooks()
