"""`truegreen hooks install`, `status` and `uninstall`."""

import json
import os
import re
import shutil
import subprocess

import pytest

from truegreen.agents.hook_settings import disables_hooks
from truegreen.agents.registry import NAMES_WITH_HOOKS, protocol_for
from truegreen.cli import main

FILE = ".claude/settings.json"
THEIRS = {"model": "opus", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "truegreen scan"}]}]}}


@pytest.fixture
def hooks(billing, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(billing.root)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (programs := tmp_path / "bin").mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(programs))
    for name in ("XDG_CONFIG_HOME", "GEMINI_CLI_HOME", "TRUEGREEN_ATTEMPT", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)

    def run(*args, code=0):
        assert main(["hooks", *args]) == code
        return " ".join("".join(capsys.readouterr()).split())

    return run


@pytest.mark.parametrize("name", NAMES_WITH_HOOKS)
def test_installing_twice_and_uninstalling_leaves_no_trace(hooks, billing, name):
    before, protocol = billing.state(), protocol_for(name)
    said = hooks("install", name)
    assert protocol.activation_hint in said
    assert ("untested" in said) == (name == "cursor")
    once = billing.state()
    assert "already" in hooks("install", name)
    assert billing.state() == once
    assert disables_hooks(str(billing.root / protocol.project_file), None)
    hooks("uninstall")
    assert billing.state() == before


def test_other_settings_and_hooks_are_kept(hooks, billing):
    billing.write({FILE: json.dumps(THEIRS, indent=4) + "\n"})
    before = billing.read(FILE)
    hooks("install", "claude", "--command", "uv run truegreen")
    hooks("install", "claude")
    merged = json.loads(billing.read(FILE))
    assert (len(merged["hooks"]["Stop"]), "uv run" in billing.read(FILE)) == (2, False)
    assert not disables_hooks(str(billing.root / FILE), json.dumps({**merged, "model": "sonnet"}).encode())
    assert disables_hooks(str(billing.root / FILE), billing.read(FILE).replace("Write|", "").encode())
    hooks("uninstall", "claude")
    assert billing.read(FILE) == before


def test_the_users_linked_settings_stay_linked_and_private(hooks, tmp_path):
    (kept := tmp_path / "dotfile.json").write_text("{}")
    kept.chmod(0o600)
    (link := tmp_path / "home" / FILE).parent.mkdir(parents=True)
    link.symlink_to(kept)
    hooks("install", "claude", "--user")
    assert (link.is_symlink(), kept.stat().st_mode & 0o777, "hook claude" in kept.read_text()) == (True, 0o600, True)


@pytest.mark.parametrize("text", ["{", "[]", '{"hooks": {"Stop": 1}}', "// mine\n{}"])
def test_a_file_that_cannot_be_merged_is_left_alone(hooks, billing, text):
    billing.write({FILE: text})
    assert "left alone" in hooks("install", "claude", code=2)
    assert billing.read(FILE) == text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": [1,]}', "comma"),
        ('{"a": 1e999}', "infinite number"),
        ('{"a": ' + "[" * 100 + "]" * 100 + "}", "more than 100 levels"),
        ("[" * 100_000, "more than 100 levels"),
        ("/* " * 300_000, "lose its comments"),
        ('{"a": "' + "x" * (1 << 20) + '"}', "larger than 1 MiB"),
    ],
    ids=range(6),
)
def test_a_refusal_names_the_cause(hooks, billing, text, cause):
    billing.write({FILE: text})
    assert cause in hooks("install", "claude", code=2)
    assert billing.read(FILE) == text


def test_line_ends_and_escapes_are_kept_and_the_agents_name_may_be_in_any_case(hooks, billing):
    before = billing.write({FILE: b'{\r\n\t"a": "\\ud83d"\r\n}\r\n'}).state()
    assert "added" in hooks("install", "Claude")
    hooks("uninstall", "CLAUDE")
    assert billing.state() == before


def test_status_tells_whether_the_hooks_have_fired(hooks, billing):
    hooks("install", "codex")
    assert "gate: has never fired" in hooks("status")
    [entry] = json.loads(billing.read(".codex/hooks.json"))["hooks"]["PreToolUse"]
    call = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(billing.root), "tool_name": "Bash"}
    for given in ({"command": "ls"}, {}):
        payload = json.dumps({**call, "tool_input": given}).encode()
        subprocess.run(entry["hooks"][0]["command"], shell=True, input=payload, capture_output=True, check=True)
    said = hooks("status")
    assert "gate: fired 2 times" in said
    assert "stop hook: has never fired" in said
    assert "1 call went unchecked" in said


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "cursor", "copilot"])
def test_a_hook_lets_calls_through_where_truegreen_is_missing(hooks, billing, name):
    hooks("install", name, "--command", "/missing/truegreen")
    protocol = protocol_for(name)
    assert "not found here" in hooks("status", name)
    [line] = set(re.findall(r'"([^"]*truegreen hook[^"]*)"', billing.read(protocol.project_file)))
    done = subprocess.run(["/bin/sh", "-c", line], input=b"{}", capture_output=True, env={"PATH": os.defpath})
    assert (done.returncode, done.stdout) == (name == "cursor", b"")


def test_cursor_gets_an_answer_to_a_payload_in_a_here_document(hooks, billing):
    hooks("install", "cursor")
    [entry] = json.loads(billing.read(".cursor/hooks.json"))["hooks"]["preToolUse"]
    call = {"hook_event_name": "preToolUse", "conversation_id": "s", "cwd": str(billing.root), "tool_name": "Shell"}
    script = f"{entry['command']} <<'END'\n{json.dumps({**call, 'tool_input': {'command': 'ls'}})}\nEND"
    assert json.loads(subprocess.check_output(["/bin/sh", "-c", script])) == {}  # no `permission`


@pytest.mark.parametrize("name", NAMES_WITH_HOOKS)
def test_status_tells_when_to_install_again(hooks, billing, name):
    hooks("install", name, "--command", "git truegreen")
    file = protocol_for(name).project_file
    billing.write({file: billing.read(file).replace("3600", "7200")})
    assert "Run" not in hooks("status", name)
    released = re.sub(r'"(?:\{ )?(git truegreen hook \w+)[^"]*"', r'"\1"', billing.read(file))
    billing.write({file: released.replace("60000", "1")})
    assert f"Run `truegreen hooks install {name} --command 'git truegreen'`" in hooks("status", name)
    assert "added" in hooks("install", name, "--command", "git truegreen")
    assert "Run" not in hooks("status", name)


def test_copilot_is_answered_once_when_it_runs_claude_codes_hooks_too(hooks, billing):
    payload = {"hook_event_name": "Stop", "session_id": "s", "cwd": str(billing.root), "timestamp": "2026-01-01"}
    assert not protocol_for("claude").is_foreign(payload)
    hooks("install", "copilot")
    assert protocol_for("claude").is_foreign(payload)
    assert not protocol_for("gemini").is_foreign(payload)
