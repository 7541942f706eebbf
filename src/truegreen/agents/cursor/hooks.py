"""Cursor's hooks, from its documentation and the hook runner in its SDK."""

from __future__ import annotations

from truegreen.agents.hook_protocol import Answer, Call, HookProtocol, shell
from truegreen.agents.pending_files import PendingFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import ClassVar

    from truegreen.agents.hook_protocol import Event, Json


class CursorHooks(HookProtocol):
    name = "cursor"
    title = "Cursor"
    project_file = ".cursor/hooks.json"
    user_file = "hooks.json"
    events: ClassVar[dict[str, Event]] = {"beforeSubmitPrompt": "prompt", "preToolUse": "write", "stop": "stop"}
    matcher = "Write|Shell|Delete"
    activation_hint = "Trust this folder, or pass `--trust`. Under `-p`, only the gate is reported to fire."
    tested = False
    needs_reply = True
    # It may append the payload as a here-document. Status 1 lets a call through; status 0 with no answer does not.
    fail_open = "{ %s || exit 1; }"
    required_settings: ClassVar[Json] = {"version": 1}

    def call(self, payload: Json) -> Call:
        cwd = payload.get("cwd") or payload["workspace_roots"][0]
        call = super().call({**payload, "session_id": payload["conversation_id"], "cwd": cwd})
        call.interrupted = payload.get("status") in ("aborted", "error")
        return call

    def apply_tool(self, pending: PendingFiles, tool: str, arguments: Json) -> None:
        if tool == "Shell":
            shell(pending, arguments["command"], arguments.get("working_directory") or arguments.get("cwd"))
        elif tool == "Write":
            pending.write(arguments["file_path"], arguments["content"])
        elif tool == "Delete":
            pending.delete(arguments["file_path"])
        else:
            super().apply_tool(pending, tool, arguments)

    def reply(self, event: Event | None, answer: Answer) -> Json:
        """A write that passes gets no `permission`, so Cursor's own request for approval stays as it is."""
        if answer.action == "pass":
            fields = {"user_message": answer.notice, "additional_context": answer.context}
            return {name: text for name, text in fields.items() if text}
        if event == "stop":
            return {"followup_message": answer.reason}
        return {"permission": "deny", "user_message": answer.reason, "agent_message": answer.reason}

    def entry(self, event: Event, command: str) -> Json:
        matcher = {"matcher": self.matcher} if event == "write" else {}
        return {"command": command, "timeout": self.timeout(event), **matcher}


PROTOCOL = CursorHooks()
