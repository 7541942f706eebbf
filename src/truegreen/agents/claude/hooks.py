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
        if _is_from_copilot(payload):
            from truegreen.agents.copilot.hooks import last_message

            call.parent = str(payload.get("parent_agent_id") or "")
            call.text = last_message(payload.get("transcript_path")) if call.event == "stop" else call.text
        return call

    def is_foreign(self, payload: Json) -> bool:
        if not _is_from_copilot(payload):
            return "cursor_version" in payload
        from truegreen.agents.copilot.hooks import PROTOCOL as COPILOT

        project = os.path.join(os.environ.get("CLAUDE_PROJECT_DIR") or payload["cwd"], COPILOT.project_file)
        return os.path.exists(project) or os.path.exists(os.path.join(COPILOT.home(), COPILOT.user_file))

    def apply_call(self, payload: Json, pending: PendingFiles) -> None:
        if not _is_from_copilot(payload):
            return super().apply_call(payload, pending)
        from truegreen.agents.copilot.hooks import PROTOCOL as COPILOT

        # It gives its tools Claude Code's names, but keeps its own arguments.
        tool, arguments = payload["tool_name"], payload["tool_input"]
        is_patch = isinstance(arguments, str) or "input" in arguments
        own = "apply_patch" if is_patch else "create" if tool == "Write" else tool.lower()
        return COPILOT.apply_call({"toolName": own, "toolArgs": arguments}, pending)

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


def _is_from_copilot(payload: Json) -> bool:
    return "timestamp" in payload and "permission_mode" not in payload


PROTOCOL = ClaudeHooks()
