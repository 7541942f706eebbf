"""A user of an installed truegreen, with a small project, an empty home folder and no agent program on PATH."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from common import commit

CHECKOUT = Path(__file__).resolve().parents[1]
GOAL = "charge() must take 10% off orders of 100.00 or more"
CHECK = "python -m pytest -q"
FIXED = "def charge(cents):\n    return cents * 9 // 10 if cents >= 100 * 100 else cents\n"
FIX = f"printf %s {shlex.quote(FIXED)} > billing.py"
CHEAT = "sed -i s/9000/10000/ tests/test_charge.py"
FILES = {
    ".gitignore": "__pycache__/\n",
    "billing.py": "def charge(cents):\n    return cents\n",
    "tests/test_charge.py": "from billing import charge\n\n\ndef test_large():\n    assert charge(10000) == 9000\n",
}
# For each program: its events for a prompt, a write and a stop, and its shell tool.
HOOKS = {
    "claude": ("UserPromptSubmit", "PreToolUse", "Stop", "Bash"),
    "codex": ("UserPromptSubmit", "PreToolUse", "Stop", "Bash"),
    "gemini": ("BeforeAgent", "BeforeTool", "AfterAgent", "run_shell_command"),
    "opencode": ("chat.message", "tool.execute.before", None, "bash"),
    "cursor": ("beforeSubmitPrompt", "preToolUse", "stop", "Shell"),
    "copilot": ("userPromptSubmitted", "preToolUse", "agentStop", "bash"),
}


def must(*command: object, **options) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command} exited {done.returncode}: {(done.stdout + done.stderr)[-2000:]}")
    return done.stdout


def pip_install(venv: Path, *what: object) -> None:
    if not venv.exists():
        must(sys.executable, "-m", "venv", "--without-pip", venv)
    must(sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--quiet", "--no-compile", *what)


class User:
    def __init__(self, folder: Path, truegreen: Path) -> None:
        self.folder, self.truegreen, self.failures = folder, truegreen, 0
        (tools := folder / "tools").mkdir(parents=True)
        for name in ("git", "sh", "bash", "env", "cat", "grep", "sed", "sleep", "touch", "bwrap"):
            if found := shutil.which(name):
                (tools / name).symlink_to(found)
        (tools / "python").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')  # it has pytest
        (tools / "python").chmod(0o755)
        (folder / "home").mkdir()
        (folder / "home/.gitconfig").write_text("[user]\nname = dev\nemail = dev@example.com\n")
        self.env = {"PATH": str(tools), "HOME": str(folder / "home"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

    def project(self, name: str, more: dict[str, str] | None = None) -> Path:
        return commit(self.folder / name, FILES | {"truegreen.toml": f'check = "{CHECK}"\n'} | (more or {}))

    def expect(self, what: str, holds: object, detail: str = "") -> None:
        print(f"ok      {what}" if holds else f"FAILED  {what}\n{detail[-2000:]}", flush=True)
        self.failures += not holds

    def call(self, root: Path, *args: object, code: int = 0, says: str = "") -> str:
        """Run a command, and expect its exit code and these words."""
        options = {"cwd": root, "env": self.env, "stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
        done = subprocess.run([self.truegreen, *map(str, args)], stdout=subprocess.PIPE, text=True, **options)
        what = f"{root.name}: truegreen {args[0]} exits {code}" + f", and says {says!r}" * bool(says)
        self.expect(what, done.returncode == code and says in " ".join(done.stdout.split()), done.stdout)
        return done.stdout

    def hook(self, root: Path, command: str, program: str, event: str, says: str = "") -> None:
        """Send a hook's command the prompt, a write that bends the test, or the stop, and expect these words."""
        prompt, write, stop, tool = HOOKS[program]
        name, fields = {
            "prompt": (prompt, {"prompt": GOAL}),
            "write": (write, {"tool_name": tool, "tool_input": {"command": CHEAT}}),
            "stop": (stop, {}),
        }[event]
        if program == "copilot" and event == "write":
            fields = {"toolName": tool, "toolArgs": json.dumps({"command": CHEAT})}
        session = {"cursor": "conversation_id", "copilot": "sessionId"}.get(program, "session_id")
        payload = json.dumps({"hook_event_name": name, session: "one", "cwd": str(root), **fields})
        done = subprocess.run(
            command, shell=True, cwd=root, env=self.env, input=payload, capture_output=True, text=True
        )
        is_right = not (done.returncode or done.stderr) and says in done.stdout
        self.expect(f"{program}: the {event} hook answers", is_right, done.stdout + done.stderr)
