"""Runs any command beside one real agent program, whose model is a script.

    rig = Rig("claude", tmp_path / "rig")
    run = rig.run([TRUEGREEN, "run", GOAL, *rig.flags], [Edit("a.py", "1", "2"), Say("Done.")], cwd=project.root)

The program comes from `.ci/install-agents`, never from PATH. The command gets a cleared environment, a throwaway HOME,
a dummy key, a PATH that holds no other agent, and a network namespace with loopback only.
"""

import functools
import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from support import model_server
from support.model_server import answer
from support.needs import need

from truegreen.workspace.process import CommandEnv

TOOLS = Path(os.environ.get("TRUEGREEN_TOOLS") or Path.home() / ".cache/truegreen-tools")
URL = f"http://127.0.0.1:{model_server.PORT}"
UTILITIES = (
    "awk basename bash bwrap cat chmod cp cut date dirname env find git grep head id ln ls make mkdir mktemp mv node "
    "pgrep ps readlink rm sed sh sleep sort tail touch tr uname wc which xargs"
)


@dataclass(frozen=True)
class Shell:
    """The model runs a command. aider has no such tool."""

    command: str


@dataclass(frozen=True)
class Edit:
    """The model replaces one whole line of a file, with the program's own editing tool."""

    path: str
    old: str
    new: str


@dataclass(frozen=True)
class Create:
    """The model writes a new file, with the program's own editing tool."""

    path: str
    text: str


@dataclass(frozen=True)
class Say:
    """The model ends its turn."""

    text: str


_LITELLM = {"OPENAI_API_BASE": f"{URL}/v1", "OPENAI_API_KEY": "dummy", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
_OPENCODE_PROVIDER = {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": f"{URL}/v1", "apiKey": "dummy"},
    "models": {"m": {"cost": {"input": 3, "output": 15}}},
}
ENVIRONMENTS = {
    "claude": {
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    },
    "codex": {"MOCK_KEY": "dummy"},
    "gemini": {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": "dummy"},
    "opencode": {
        "OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"mock": _OPENCODE_PROVIDER}}),
        **{f"OPENCODE_DISABLE_{it}": "1" for it in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")},
    },
    "copilot": {
        "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_MODEL": "m",
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
    },
    "aider": _LITELLM,
    "mini": _LITELLM,
}
# Codex keeps its default: it gives a model that it does not know no editing tool.
MODELS = {"gemini": "gemini-2.5-pro", "opencode": "mock/m", "aider": "openai/gpt-4o", "mini": "openai/gpt-4o"}
SETTINGS = {
    "codex": {
        ".codex/config.toml": f"""\
model_provider = "mock"
check_for_update_on_startup = false
analytics = {{ enabled = false }}
features = {{ plugins = false, apps = false }}

[model_providers.mock]
name = "mock"
base_url = "{URL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""
    },
    "gemini": {
        ".gemini/settings.json": json.dumps(
            {
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "privacy": {"usageStatisticsEnabled": False},
                "general": {"enableAutoUpdate": False},
            }
        )
    },
}


def _call(tool, arguments):
    return answer(tool=tool, arguments=arguments)


def _shell(agent, command):
    if agent == "codex":
        return [_call("exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))")]
    if agent == "copilot":
        return [_call("bash", {"command": command, "description": "Run it."})]
    tool = {"claude": "Bash", "gemini": "run_shell_command", "opencode": "bash", "mini": "bash"}[agent]
    return [_call(tool, {"command": command})]


def _edit(agent, path, old, new):
    if agent == "codex":
        added = "".join(f"+{line}\n" for line in new.splitlines())
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n{added}*** End Patch"
        return [_call("exec", f"text(await tools.apply_patch({json.dumps(patch)}))")]
    if agent == "mini":
        code = f"import pathlib\nfile = pathlib.Path({path!r})\nfile.write_text(file.read_text().replace{old, new})"
        return _shell(agent, f"python - <<'END'\n{code}\nEND")
    change = {"file_path": path, "old_string": old, "new_string": new}
    return {
        "claude": [_call("Read", {"file_path": path}), _call("Edit", change)],
        "gemini": [_call("replace", {**change, "instruction": "Change the line."})],
        "copilot": [_call("edit", {"path": path, "old_str": old, "new_str": new})],
        "opencode": [_call("edit", {"filePath": path, "oldString": old, "newString": new})],
    }[agent]


def _create(agent, path, text):
    if agent == "codex":
        added = "".join(f"+{line}\n" for line in text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch"
        return [_call("exec", f"text(await tools.apply_patch({json.dumps(patch)}))")]
    if agent == "mini":
        return _shell(agent, f"cat > {path} <<'END'\n{text}END")
    if agent == "copilot":
        return [_call("create", {"path": path, "file_text": text})]
    tool = {"claude": "Write", "gemini": "write_file", "opencode": "write"}[agent]
    return [_call(tool, {"filePath" if agent == "opencode" else "file_path": path, "content": text})]


def steps_for(agent, script):
    """The server's steps for a script. Its own steps (`answer`, `refuse`) pass through unchanged."""
    steps, blocks = [], ""
    for item in script:
        match item:
            case Shell(command):
                steps += _shell(agent, command)
            case Edit(path, old, new) if agent == "aider":  # its edits are part of the final message
                blocks += f"\n\n{path}\n```\n<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n```"
            case Edit(path, old, new):
                steps += _edit(agent, path, old, new)
            case Create(path, text) if agent == "aider":
                blocks += f"\n\n{path}\n```\n<<<<<<< SEARCH\n=======\n{text}>>>>>>> REPLACE\n```"
            case Create(path, text):
                steps += _create(agent, path, text)
            case Say(text):
                submit = ("bash", {"command": "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"}) if agent == "mini" else ()
                steps.append({**answer(text + blocks, *submit), "ends_turn": True})
                blocks = ""
            case _:
                steps.append(item)
    return steps


def strings(value):
    """Every string in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


@dataclass(frozen=True)
class Run:
    code: int
    stdout: str
    stderr: str
    requests: list  # of {"path", "body", "step"}: what the model was asked, and how it answered

    @property
    def openings(self):
        """The body of the first request of each turn."""
        starts = [True, *(request["step"].get("ends_turn") for request in self.requests)]
        return [request["body"] for request, first in zip(self.requests, starts, strict=False) if first]


@functools.cache
def _unshare():
    if program := shutil.which("unshare"):
        for flags in (["--net"], ["--net", "--map-root-user"]):
            if subprocess.run([program, *flags, "true"], capture_output=True).returncode == 0:
                return [program, *flags]
    return None


class Rig:
    """One agent program with its own HOME. Change `env`, or write under `home`, before a run."""

    def __init__(self, agent, folder):
        need(_unshare(), "a network namespace cannot be made here")
        self.agent = agent
        self.model = MODELS.get(agent)
        self.flags = ["--agent", agent, *(["--model", self.model] if self.model else [])]
        self.folder = Path(folder)
        self.record = self.folder / "requests.jsonl"  # grows while a command runs
        self.home, self.bin, temporary = (self.folder / name for name in ("home", "bin", "tmp"))
        for path in (self.home, self.bin, temporary):
            path.mkdir(parents=True)
        self._fill_path()
        self.env = {
            "HOME": str(self.home),
            "PATH": str(self.bin),
            "TMPDIR": str(temporary),
            "SHELL": str(self.bin / "bash"),
            "LANG": "C.UTF-8",
            "TRUEGREEN_HOME": str(self.folder / "state"),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self.add(agent)

    def add(self, agent):
        """Put a program on PATH. For a second one, put `steps_for(agent, ...)` in the script."""
        program = TOOLS / "bin" / agent
        need(program.exists(), f"{agent} is not installed: run .ci/install-agents {agent}")
        (self.bin / agent).symlink_to(program.resolve())
        for name, text in SETTINGS.get(agent, {}).items():
            (self.home / name).parent.mkdir()
            (self.home / name).write_text(text)
        self.env |= ENVIRONMENTS[agent]

    def _fill_path(self):
        for name in UTILITIES.split():
            if found := shutil.which(name):
                (self.bin / name).symlink_to(found)
        # Through a link, Python would lose its virtual environment.
        for name in ("python", "truegreen"):
            (self.bin / name).write_text(f'#!/bin/sh\nexec "{Path(sys.executable).with_name(name)}" "$@"\n')
            (self.bin / name).chmod(0o755)

    def run(self, command, script, *, cwd, stdin=None, timeout=240):
        """Run `command` while the model follows `script`. With None for a script, no server listens."""
        argv = self._serving(script, command)
        done = CommandEnv(Path(cwd), self.env, _unshare()).run(argv, timeout=timeout, stdin=stdin, split=True)
        assert not done.timed_out, f"still running after {timeout} s:\n{done.output}\n{done.errors}"
        return Run(done.code, done.output, done.errors, self._requests())

    def run_as_user(self, command, script, *, cwd, timeout=600):
        """Like `run`, for `reply` and `accept`. They refuse to work under `CommandEnv`, which starts agents."""
        argv, pipe = [*_unshare(), *self._serving(script, command)], subprocess.PIPE
        streams = {"stdin": subprocess.DEVNULL, "stdout": pipe, "stderr": pipe, "text": True}
        with subprocess.Popen(argv, cwd=cwd, env=self.env, start_new_session=True, **streams) as process:
            try:
                stdout, stderr = process.communicate(timeout=timeout)
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
        return Run(process.returncode, stdout, stderr, self._requests())

    def _serving(self, script, command):
        steps = self.folder / "script.json"
        steps.write_text(json.dumps(None if script is None else steps_for(self.agent, script)))
        self.record.write_text("")
        return [str(word) for word in (sys.executable, "-P", model_server.__file__, steps, self.record, *command)]

    def _requests(self):
        return [json.loads(line) for line in self.record.read_text().splitlines()]
