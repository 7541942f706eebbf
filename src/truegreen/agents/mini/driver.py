"""Drives mini-swe-agent."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Mapping

from truegreen.agents.base import Task
from truegreen.agents.failures import classify
from truegreen.agents.program import PROVIDER_HOSTS, Event, Program, Reader, positive_number
from truegreen.workspace.process import Finished

TRAJECTORY = "trajectory.json"
_SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"


class MiniReader(Reader):
    """Reads the trajectory file that is saved at each step. The output is no use: it repeats prompts and commands."""

    _stamp = (0, 0)
    _seen = 0

    def line(self, line: str) -> None:
        with contextlib.suppress(OSError):
            path = self.task.scratch / TRAJECTORY
            stat = path.stat()
            if (stamp := (stat.st_mtime_ns, stat.st_size)) != self._stamp:
                self._stamp = stamp
                self._trajectory(json.loads(path.read_bytes()))

    def close(self, finished: Finished) -> None:
        self.feed("")

    def _trajectory(self, trajectory: Event) -> None:
        self.cost = positive_number(trajectory["info"]["model_stats"]["instance_cost"])
        for message in trajectory["messages"][self._seen :]:
            self._seen += 1
            extra = message.get("extra") or {}
            if message.get("role") == "exit":
                self._exit(extra)
            elif "actions" in extra:
                self._step(message.get("content"), extra)

    def _step(self, content: object, extra: Event) -> None:
        self.message = content if isinstance(content, str) else ""
        for action in extra["actions"]:
            if action["command"].strip() != _SUBMIT:
                self.record_call("shell", action["command"])
        usage = (extra.get("response") or {}).get("usage") or {}
        self.add_usage(usage.get("prompt_tokens"), usage.get("completion_tokens"))

    def _exit(self, extra: Event) -> None:
        self.done = True
        if "exception_str" in extra:
            self.failure = classify(extra["exception_str"] or extra["exit_status"])
        elif submission := extra.get("submission"):
            self.message += f"\n{submission}"


class Mini(Program):
    name = "mini"
    title = "mini-swe-agent"
    programs = ("mini-swe-agent",)
    generic_programs = ("mini",)
    install = "with `uv tool install mini-swe-agent`"
    login = "Run `mini-extra config setup`, or set your provider's key"
    state = ("~/.config/mini-swe-agent", "~/Library/Application Support/mini-swe-agent")
    state_variable = "MSWEA_GLOBAL_CONFIG_DIR"
    hosts = PROVIDER_HOSTS
    reader = MiniReader
    reads_stdin = False

    def arguments(self, task: Task) -> list[str]:
        settings = task.scratch / "task.yaml"
        quoted = re.sub(r'[^ -~]|["\\]', lambda found: f"\\U{ord(found[0]):08x}", task.prompt)
        settings.write_text(f'run:\n  task: "{quoted}"\n')
        # To mini-swe-agent a limit of 0 means none.
        cap = [] if task.max_cost is None else ["--cost-limit", f"{max(task.max_cost, 0.0001):.4f}"]
        return [
            *("--yolo", "--exit-immediately", "--config", "mini.yaml", "--config", str(settings)),
            *("--output", str(task.scratch / TRAJECTORY), *cap),
        ]

    def environment(self, task: Task) -> Mapping[str, str]:
        return {
            "MSWEA_CONFIGURED": "true",  # no set-up questions
            "MSWEA_COST_TRACKING": "ignore_errors",  # a model with no known price would crash it
            "MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT": "3",  # its ten default tries take four minutes
            "PYTHONUNBUFFERED": "1",
        }


DRIVER = Mini
