"""Drives Cursor's command-line agent. Written from its documentation, and not tested against the program."""

from __future__ import annotations

from typing import ClassVar

from truegreen.agents.base import Task
from truegreen.agents.failures import classify
from truegreen.agents.program import Event, Program, Reader, Tools

_INPUT = ("inputTokens", "cacheReadTokens", "cacheWriteTokens")


class CursorReader(Reader):
    tools: ClassVar[Tools] = {
        "shell": ("shell", "command"),
        "read": ("read", "path"),
        "write": ("edit", "path"),
        "edit": ("edit", "path"),
        "delete": ("edit", "path"),
        "grep": ("search", "pattern"),
    }

    def event(self, event: Event) -> None:
        match event:
            case {"type": "assistant", "message": {"content": list(blocks)}}:
                self.message += "".join(block.get("text", "") for block in blocks)
            case {"type": "tool_call", "subtype": "started", "tool_call": dict(calls)}:
                self.message = ""
                for key, call in calls.items():
                    if key.endswith("ToolCall"):
                        self.record_tool(key.removesuffix("ToolCall"), call.get("args") or {})
            case {"type": "result"}:
                self.done = True
                text = str(event.get("result") or "")
                if event.get("is_error"):
                    self.failure = classify(text or "Cursor failed and gave no cause")
                else:
                    self.message = self.message or text  # the result joins every message, not only the last
                usage = event.get("usage") or {}
                self.add_usage(sum(usage.get(key) or 0 for key in _INPUT), usage.get("outputTokens"))


class Cursor(Program):
    name = "cursor"
    title = "Cursor CLI"
    programs = ("cursor-agent",)
    generic_programs = ("agent",)
    install = "from https://cursor.com/cli"
    login = "Run `cursor-agent login`, or set CURSOR_API_KEY"
    state = ("~/.cursor", "~/.config/cursor")  # on Linux, the second has the login
    hosts = ("*.cursor.sh", "cursor.com")
    reader = CursorReader
    tested = False

    def arguments(self, task: Task) -> list[str]:
        return ["-p", "--force", "--trust", "--output-format", "stream-json"]


DRIVER = Cursor
