"""Drives OpenCode."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Mapping
from typing import ClassVar

from truegreen.agents.base import Failure, Task
from truegreen.agents.failures import classify
from truegreen.agents.opencode.hooks import PROTOCOL
from truegreen.agents.program import PROVIDER_HOSTS, Event, Program, Reader, Tools
from truegreen.workspace.process import Finished

_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_SUBAGENT_STEPS = "subagent-steps.jsonl"
# Its output leaves out the steps of subagents, and with them their cost.
_STEP_RECORDER = """\
import { appendFileSync } from "node:fs"

export const SubagentSteps = async () => {
  const subagents = new Set()
  return {
    event: async ({ event }) => {
      const { info, part } = event.properties ?? {}
      if (event.type.startsWith("session.") && info?.parentID) subagents.add(info.id)
      if (part?.type === "step-finish" && subagents.has(part.sessionID)) {
        appendFileSync(%s, `${JSON.stringify(part)}\\n`)
      }
    },
  }
}
"""


class OpenCodeReader(Reader):
    tools: ClassVar[Tools] = {
        "bash": ("shell", "command"),
        "read": ("read", "filePath"),
        "write": ("edit", "filePath"),
        "edit": ("edit", "filePath"),
        "glob": ("search", "pattern"),
        "grep": ("search", "pattern"),
        "webfetch": ("web", "url"),
        "websearch": ("web", "query"),
    }

    def event(self, event: Event) -> None:
        match event:
            case {"type": "step_start"}:
                self.message, self.failure = "", None
            case {"type": "text", "part": {"text": str(text)}}:
                self.message += f"{text}\n"
            case {"type": "tool_use", "part": {"tool": "apply_patch", "state": {"input": {"patchText": str(patch)}}}}:
                for path in _PATCHED.findall(patch):
                    self.record_call("edit", path)
            case {"type": "tool_use", "part": {"tool": str(tool), "state": dict(state)}}:
                self.record_tool(tool, state.get("input") or {})
            case {"type": "step_finish", "part": dict(part)}:
                self.done = part.get("reason") == "stop"
                self._add_step(part)
            case {"type": "error", "error": dict(error)}:
                self.failure = _failure(error["name"], error.get("data") or {})

    def close(self, finished: Finished) -> None:
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            lines = (self.task.scratch / _SUBAGENT_STEPS).read_bytes().split(b"\n")[:-1]
            for part in {part["id"]: part for part in map(json.loads, lines)}.values():
                self._add_step(part)

    def _add_step(self, part: Event) -> None:
        tokens = part["tokens"]
        # A model with no known price costs 0 here, which `add_usage` takes as unreported.
        self.add_usage(
            tokens["input"] + sum(tokens.get("cache", {}).values()),
            tokens["output"] + tokens.get("reasoning", 0),
            part.get("cost"),
        )


def _failure(name: str, data: Event) -> Failure:
    failure = classify(data.get("message") or name, data.get("statusCode"))
    if name == "ProviderAuthError":
        return Failure("login", failure.message)
    if classify(data.get("responseBody") or "").kind == "billing":
        return Failure("billing", failure.message)
    return failure


class OpenCode(Program):
    name = "opencode"
    title = "OpenCode"
    programs = ("opencode",)
    install = "with `npm install -g opencode-ai`"
    login = "Run `opencode auth login`"
    state = ("~/.local/share/opencode", "~/.local/state/opencode", "~/.config/opencode", "~/.cache/opencode")
    hosts = ("models.opencode.ai", *PROVIDER_HOSTS)
    reader = OpenCodeReader
    gated = True

    def arguments(self, task: Task) -> list[str]:
        # Without a title it makes a paid model call to get one.
        return ["run", "--format", "json", "--auto", "--title", f"truegreen attempt {task.attempt}"]

    def gate_options(self, task: Task, gate: str) -> tuple[list[str], Mapping[str, str]]:
        plugin = task.scratch / "truegreen.js"
        plugin.write_text(PROTOCOL.script(gate) or "")
        recorder = task.scratch / "subagent-steps.js"
        recorder.write_text(_STEP_RECORDER % json.dumps(str(task.scratch / _SUBAGENT_STEPS)))
        try:
            config = json.loads(task.site.env.get("OPENCODE_CONFIG_CONTENT") or "{}")
            config["plugin"] = [*config.get("plugin", []), plugin.as_uri(), recorder.as_uri()]
        except (AttributeError, TypeError, ValueError):
            return [], {}  # the user's own value stays as it is
        # With any plugin it waits for an install from npm, which takes over a minute to fail where there is no network.
        retries = task.site.env.get("npm_config_fetch_retries", "0")
        return [], {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "npm_config_fetch_retries": retries}


DRIVER = OpenCode
