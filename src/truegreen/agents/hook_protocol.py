"""The base class of the hook protocols. It is loaded on every write, so it imports little."""

from __future__ import annotations

import os

from truegreen.agents.pending_files import PendingFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Literal

    Json = dict[str, Any]
    Event = Literal["prompt", "write", "written", "stop"]

TIMEOUT_SECONDS = {"prompt": 120, "write": 60, "written": 60, "stop": 3600}  # a stop runs the check, several times


class Call:
    """One call of a hook. `text` is the user's prompt or the agent's last message."""

    def __init__(self, event: Event, session: str, cwd: str, text: str = "", tool_id: str = "") -> None:
        if not all(isinstance(field, str) for field in (session, cwd, text, tool_id)) or "\0" in cwd:
            raise ValueError("its session, folder and message must be text")
        self.event = event
        self.session = session
        self.cwd = cwd
        self.text = text
        self.tool_id = tool_id
        self.can_ask = False
        self.by_subagent = False  # so its prompt was written by an agent
        self.parent = ""  # the session that started this one, if the program gives each subagent its own
        self.interrupted = False  # the user ended the turn
        self.scheduled: list[str] = []  # prompts that the program will send later, which an agent may have written


class Answer:
    """`reason` goes with a refusal or a question, `context` is for the agent, and `notice` is for the user."""

    def __init__(
        self, action: Literal["pass", "refuse", "ask"] = "pass", reason: str = "", context: str = "", notice: str = ""
    ) -> None:
        self.action = action
        self.reason = reason
        self.context = context
        self.notice = notice


class HookProtocol:
    """How a program calls its hooks and where it keeps them. The defaults are Claude Code's, which others copy."""

    name: str
    title: str
    project_file: str
    user_file: str  # relative to `home()`
    home_variable = ""
    events: ClassVar[dict[str, Event]]
    matcher = ""
    activation_hint = ""  # what the user must do before the program runs the hooks
    tested = True
    needs_reply = False  # it may take no output for a failed hook
    # How a settings file starts the hook. Where truegreen is missing, the shell's or a launcher's exit status would
    # refuse every tool call. `cat` succeeds, and reads the payload that the program is waiting to send.
    fail_open = "%s || cat >/dev/null"
    required_settings: ClassVar[Json] = {}  # what a settings file holds besides its hooks

    def home(self) -> str:
        return os.environ.get(self.home_variable) or os.path.expanduser(f"~/.{self.name}")

    def call(self, payload: Json) -> Call:
        if (event := self.events.get(name := str(payload["hook_event_name"]))) is None:
            raise ValueError(f"its event is {name[:40]!r}, not one of {', '.join(self.events)}")
        text = payload["prompt"] if event == "prompt" else payload.get("last_assistant_message") or ""
        call = Call(event, payload["session_id"], payload["cwd"], text, payload.get("tool_use_id") or "")
        call.by_subagent = bool(payload.get("agent_id"))
        return call

    def is_foreign(self, payload: Json) -> bool:
        """Whether another program sent the payload, and leaves it to its own hooks. Some run Claude Code's too."""
        return False

    def apply_call(self, payload: Json, pending: PendingFiles) -> None:
        self.apply_tool(pending, payload["tool_name"], payload["tool_input"])

    def apply_tool(self, pending: PendingFiles, tool: str, arguments: Json) -> None:
        """Apply a tool call to the pending files."""
        raise LookupError(f"unknown tool {tool!r}")

    def reply(self, event: Event | None, answer: Answer) -> Json:
        """What to print. A write that passes gets no decision, so the program's own permissions still apply."""
        reply: Json = {"systemMessage": answer.notice} if answer.notice else {}
        name = next((name for name, known in self.events.items() if known == event), "")
        if answer.action != "pass" and event == "stop":
            reply |= {"decision": "block", "reason": answer.reason}
        elif answer.action != "pass":
            reply |= self.refusal(name, answer)
        elif answer.context:
            reply["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": answer.context}
        return reply

    def refusal(self, event_name: str, answer: Answer) -> Json:
        decision = "ask" if answer.action == "ask" else "deny"
        fields = {"hookEventName": event_name, "permissionDecision": decision}
        return {"hookSpecificOutput": {**fields, "permissionDecisionReason": answer.reason}}

    def entry(self, event: Event, command: str) -> Json:
        """One item of an event's list in the settings file."""
        hook = {"type": "command", "command": command, "timeout": self.timeout(event)}
        return {**({"matcher": self.matcher} if event in ("write", "written") else {}), "hooks": [hook]}

    def timeout(self, event: Event) -> int:
        return TIMEOUT_SECONDS[event]

    def script(self, command: str) -> str | None:
        """The whole file, for a program whose hooks are code."""
        return None


def shell(pending: PendingFiles, script: str, folder: str | None = None) -> None:
    from truegreen.agents.shell_writes import run_shell

    pending.cwd = pending.locate(folder or ".")
    run_shell(pending, script)


def patch(pending: PendingFiles, text: str) -> None:
    from truegreen.agents.patches import apply_patch

    apply_patch(pending, text)
