"""GitHub Copilot CLI's hooks."""

from __future__ import annotations

import json
import os

from truegreen.agents.hook_protocol import Answer, Call, HookProtocol, patch, shell
from truegreen.agents.pending_files import PendingFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import ClassVar

    from truegreen.agents.hook_protocol import Event, Json

_TAIL = 1 << 20  # bytes of a transcript that are searched for the last message


class CopilotHooks(HookProtocol):
    name = "copilot"
    title = "Copilot CLI"
    project_file = ".github/hooks/truegreen.json"
    user_file = "hooks/truegreen.json"
    home_variable = "COPILOT_HOME"
    events: ClassVar[dict[str, Event]] = {"userPromptSubmitted": "prompt", "preToolUse": "write", "agentStop": "stop"}
    activation_hint = "Trust this folder; with no terminal, set GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true."
    required_settings: ClassVar[Json] = {"version": 1}

    def call(self, payload: Json) -> Call:
        """Its payloads do not name their event."""
        event: Event = "write" if "toolName" in payload else "prompt" if "prompt" in payload else "stop"
        text = last_message(payload.get("transcriptPath")) if event == "stop" else payload.get("prompt", "")
        call = Call(event, payload["sessionId"], payload["cwd"], text)
        call.parent = str(payload.get("parentAgentId") or "")
        call.by_subagent = bool(call.parent)
        return call

    def apply_call(self, payload: Json, pending: PendingFiles) -> None:
        """It calls the hook for every tool, so one that is not known here is no error."""
        tool, arguments = payload["toolName"], payload["toolArgs"]
        arguments = json.loads(arguments) if isinstance(arguments, str) and arguments.startswith("{") else arguments
        if tool == "bash":
            shell(pending, arguments["command"])
        elif tool == "create":
            pending.write(arguments["path"], arguments["file_text"])
        elif tool == "edit":
            pending.replace(arguments["path"], arguments["old_str"], arguments["new_str"])
        elif tool == "apply_patch":
            patch(pending, arguments if isinstance(arguments, str) else arguments["input"])

    def refusal(self, event_name: str, answer: Answer) -> Json:
        return {"permissionDecision": "deny", "permissionDecisionReason": answer.reason}

    def entry(self, event: Event, command: str) -> Json:
        return {"type": "command", "bash": command, "timeoutSec": self.timeout(event)}


def last_message(transcript: object) -> str:
    """The main agent's last message, or "" if the transcript does not have it. The payload has none."""
    if not (isinstance(transcript, str) and os.path.isfile(transcript)):
        return ""
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - _TAIL))
            lines = file.read().splitlines()
        for line in (line for line in reversed(lines) if b'.message"' in line):
            match event := json.loads(line):
                case {"type": "assistant.message", "data": {"content": str(text)}} if "agentId" not in event:
                    return text
                case {"type": "user.message"} if "agentId" not in event:
                    break
    except (OSError, ValueError, RecursionError):
        pass
    return ""


PROTOCOL = CopilotHooks()
