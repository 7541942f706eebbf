"""OpenCode's hooks: a plugin that hands each call to the command. It has no usable stop hook."""

from __future__ import annotations

import json
import os

from truegreen.agents.hook_protocol import Answer, HookProtocol, patch, shell
from truegreen.agents.pending_files import PendingFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import ClassVar

    from truegreen.agents.hook_protocol import Event, Json

_PLUGIN = """\
// Written by `truegreen hooks install`.
import { spawnSync } from "node:child_process"

const command = %s
const tools = ["write", "edit", "apply_patch", "bash"]

export const Truegreen = async ({ client, directory }) => {
  const hook = (payload) => {
    const input = JSON.stringify({ cwd: directory, ...payload })
    const done = spawnSync(command, { shell: true, input, encoding: "utf8", timeout: 60000 })
    const failed = { systemMessage: `truegreen's hook did not run: ${done.error ?? done.stderr}` }
    const reply = done.status === 0 ? JSON.parse(done.stdout || "{}") : failed
    if (reply.systemMessage) {
      client.tui.showToast({ body: { message: reply.systemMessage, variant: "warning" } }).catch(() => {})
    }
    return reply
  }
  // A subagent has a session of its own, but works on its parent's request.
  const parents = new Map()
  const root = (id) => (parents.has(id) ? root(parents.get(id)) : id)
  return {
    event: async ({ event }) => {
      const session = event.type.startsWith("session.") && event.properties?.info
      if (session?.parentID) parents.set(session.id, session.parentID)
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => !part.synthetic)
      if (parents.has(sessionID) || !typed.length) return
      const prompt = typed.map((part) => part.text ?? "").join("\\n")
      hook({ hook_event_name: "chat.message", session_id: sessionID, prompt })
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!tools.includes(tool)) return
      const call = { session_id: root(sessionID), tool_name: tool, tool_input: args }
      const reply = hook({ hook_event_name: "tool.execute.before", ...call })
      if (reply.reason) throw new Error(reply.reason)
    },
  }
}
"""


class OpenCodeHooks(HookProtocol):
    name = "opencode"
    title = "OpenCode"
    project_file = ".opencode/plugins/truegreen.js"
    user_file = "plugins/truegreen.js"
    events: ClassVar[dict[str, Event]] = {"chat.message": "prompt", "tool.execute.before": "write"}
    activation_hint = "OpenCode has no stop hook, so run `truegreen verify` when it is done. `--pure` skips plugins."

    def home(self) -> str:
        return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "opencode")

    def apply_tool(self, pending: PendingFiles, tool: str, arguments: Json) -> None:
        if tool == "bash":
            shell(pending, arguments["command"], arguments.get("workdir"))
        elif tool == "write":
            pending.write(arguments["filePath"], arguments["content"])
        elif tool == "edit":
            everywhere = bool(arguments.get("replaceAll"))
            pending.replace(
                arguments["filePath"], arguments["oldString"], arguments["newString"], everywhere=everywhere
            )
        elif tool == "apply_patch":
            patch(pending, arguments["patchText"])
        else:
            super().apply_tool(pending, tool, arguments)

    def refusal(self, event_name: str, answer: Answer) -> Json:
        return {"decision": "deny", "reason": answer.reason}

    def script(self, command: str) -> str:
        return _PLUGIN % json.dumps(command)


PROTOCOL = OpenCodeHooks()
