"""Drives GitHub Copilot CLI."""

from __future__ import annotations

import contextlib
import json
from typing import ClassVar

from truegreen.agents.base import Task
from truegreen.agents.failures import classify
from truegreen.agents.program import Event, Program, Reader, Tools
from truegreen.workspace.process import Finished

USAGE = "usage.json"


class CopilotReader(Reader):
    tools: ClassVar[Tools] = {
        "bash": ("shell", "command"),
        "view": ("read", "path"),
        "create": ("edit", "path"),
        "edit": ("edit", "path"),
        "apply_patch": ("edit", "path"),
        "grep": ("search", "pattern"),
        "glob": ("search", "pattern"),
        "web_fetch": ("web", "url"),
    }

    def event(self, event: Event) -> None:
        match event:
            case {"type": "assistant.message", "data": {"content": str(text)}}:
                self.message, self.failure = text, None
            case {"type": "tool.execution_start", "data": {"toolName": str(tool), "arguments": arguments}}:
                self.record_tool(tool, arguments if isinstance(arguments, dict) else {})
            case {"type": "session.error", "data": {"message": str(message)}}:
                self.failure = classify(message, event["data"].get("statusCode"))
            case {"type": "result", "exitCode": 0}:
                self.done, self.failure = True, None

    def close(self, finished: Finished) -> None:
        """Its events have no token counts. Its costs are in credits and requests, so they are not read."""
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            for model in json.loads((self.task.scratch / USAGE).read_bytes())["modelMetrics"].values():
                self.add_usage(model["usage"]["inputTokens"], model["usage"]["outputTokens"])


class Copilot(Program):
    name = "copilot"
    title = "GitHub Copilot CLI"
    programs = ("copilot",)
    install = "with `npm install -g @github/copilot`"
    login = "Run `copilot` and log in, or set COPILOT_GITHUB_TOKEN"
    state = ("~/.copilot",)
    state_variable = "COPILOT_HOME"
    hosts = ("*.githubcopilot.com", "api.github.com", "github.com")
    reader = CopilotReader

    def arguments(self, task: Task) -> list[str]:
        usage = str(task.scratch / USAGE)
        return ["--allow-all", "--no-ask-user", "--output-format", "json", "--usage-output-file", usage]


DRIVER = Copilot
