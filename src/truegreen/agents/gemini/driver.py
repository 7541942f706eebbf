"""Drives Google's Gemini CLI."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from truegreen.agents.base import Failure, Task
from truegreen.agents.failures import classify, one_line
from truegreen.agents.gemini.hooks import PROTOCOL
from truegreen.agents.program import Event, Program, Reader, Tools
from truegreen.workspace.process import Finished

_NO_LOGIN, _TURN_CAP = 41, 53  # exit statuses
_STATUSES = {status % 256: status for status in (401, 402, 403, 404, 429, 500, 502, 503, 504)}


class GeminiReader(Reader):
    tools: ClassVar[Tools] = {
        "run_shell_command": ("shell", "command"),
        "read_file": ("read", "file_path"),
        "write_file": ("edit", "file_path"),
        "replace": ("edit", "file_path"),
        "list_directory": ("search", "dir_path"),
        "glob": ("search", "pattern"),
        "grep_search": ("search", "pattern"),
        "web_fetch": ("web", "prompt"),
        "google_web_search": ("web", "query"),
    }
    _error: str | None = None

    def event(self, event: Event) -> None:
        match event:
            case {"type": "message", "role": "assistant", "content": str(text)}:
                self.message = self.message + text if event.get("delta") else text
            case {"type": "tool_use", "tool_name": str(tool)}:
                self.message = ""
                self.record_tool(tool, event.get("parameters") or {})
            case {"type": "result"}:
                self.done = True
                if event.get("status") != "success":
                    error = event.get("error")
                    cause = error.get("message") if isinstance(error, dict) else error
                    self._error = str(cause or "Gemini CLI failed and gave no cause")
                used, made = event["stats"]["input_tokens"], event["stats"]["output_tokens"]
                self.add_usage(used, max(made, event["stats"].get("total_tokens", 0) - used))  # with its thinking

    def close(self, finished: Finished) -> None:
        if finished.code == _NO_LOGIN:
            cause = " ".join(line for line in finished.errors.splitlines() if not line.startswith(("YOLO", "Warning")))
            self.failure = Failure("login", one_line(self._error or cause))
        elif finished.code == _TURN_CAP:
            self.done = True
        elif self._error:
            # After an API error it exits with the HTTP status, which the system cuts to one byte.
            self.failure = classify(self._error, _STATUSES.get(finished.code))


class Gemini(Program):
    name = "gemini"
    title = "Gemini CLI"
    programs = ("gemini",)
    install = "with `npm install -g @google/gemini-cli`"
    login = "Run `gemini` and log in, or set GEMINI_API_KEY"
    state = ("~/.gemini",)
    state_variable, state_in_variable = "GEMINI_CLI_HOME", ".gemini"
    hosts = ("generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com", "oauth2.googleapis.com")
    reader = GeminiReader
    gated = True

    def arguments(self, task: Task) -> list[str]:
        return ["--approval-mode", "yolo", "--output-format", "stream-json"]

    def environment(self, task: Task) -> Mapping[str, str]:
        # It refuses a folder that it has not seen before, and --skip-trust would drop the project's hooks.
        return {"GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def gate_options(self, task: Task, gate: str) -> tuple[list[str], Mapping[str, str]]:
        """Build a home folder that links to the user's and has its own settings. Hooks can only be set there."""
        from truegreen.agents.hook_settings import read_settings, without_our_hooks
        from truegreen.core.errors import UsageError

        user_home, temporary_home = Path(PROTOCOL.home()), task.scratch / "home/.gemini"
        try:
            settings = without_our_hooks(read_settings(user_home / "settings.json"))
        except UsageError:
            return [], {}  # the program will say what is wrong with them
        temporary_home.mkdir(mode=0o700, parents=True)
        for path in (*user_home.glob("*"), user_home.with_name(".env"), user_home.with_name(".agents")):
            if path.exists() and path.name != "settings.json":
                (temporary_home.parent / path.relative_to(user_home.parent)).symlink_to(path)
        hooks = settings.setdefault("hooks", {})
        hooks["BeforeTool"] = [*hooks.get("BeforeTool", []), PROTOCOL.entry("write", gate)]
        (temporary_home / "settings.json").write_text(json.dumps(settings))
        return [], {"GEMINI_CLI_HOME": str(temporary_home.parent)}


DRIVER = Gemini
