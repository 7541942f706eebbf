"""Goals, templates, choices and hook payloads, as people and programs send them."""

import json

import pytest
from support.batch import QUICK
from support.project import FIXED
from support.scripted import FIX, writing

from truegreen.cli import hook

RUN = ["run", "--check", QUICK, "--agent-cmd", writing(FIX)]


def test_a_run_takes_files_from_windows_and_choices_in_any_case(billing, tmp_path):
    (goal := tmp_path / "goal.txt").write_bytes("Take 10% off from 100 €.\r\n".encode("cp1252"))
    (template := tmp_path / "template.txt").write_bytes("Do this:\r\n{Goal}\r\n".encode("utf-16"))
    result = billing.json(*RUN, "--goal-file", goal, "--template", template, "--steer", "Goal", "--sandbox", "OFF")
    assert result["verdict"] == "earned"
    assert billing.truegreen("show", "--prompt").stdout == "Do this:\nTake 10% off from 100 €.\n"


def test_verify_reads_its_goal_from_standard_input(billing):
    billing.write({"billing.py": FIXED})
    assert billing.json("verify", "--check", QUICK, "--goal-file", "-", input="10% off\n")["verdict"] == "earned"
    assert "10% off" in billing.truegreen("report", "--list").stdout


@pytest.mark.parametrize(
    ("args", "content", "cause"),
    [
        ([*RUN, "--goal-file"], b" \r\n", "holds no text"),
        ([*RUN, "--goal-file"], b"PK\3\4\x14\0\6\0" + b"word/document.xml" * 9, "not plain text"),
        ([*RUN, "--goal-file"], b"x" * (1 << 20) + b"x", "larger than 1 MiB"),
        ([*RUN, "goal", "--template"], b"{goal}" + b"x" * (1 << 20), "larger than 1 MiB"),
        ([*RUN, "goal", "--template"], b"{gaol}", "did you mean 'goal'"),
        (["verify", "--goal", "a", "--goal-file"], b"b", "not both"),
    ],
    ids=range(6),
)
def test_a_bad_file_gets_one_line_and_exit_2(billing, tmp_path, args, content, cause):
    (tmp_path / "file").write_bytes(content)
    done = billing.truegreen(*args, tmp_path / "file")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and cause in line


def payload(**fields):
    usual = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": "/", "tool_name": "Write", "tool_input": {}}
    return json.dumps(usual | fields).encode()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b"{", "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b"[" * 50_000, "nested too deeply"),
        (b" " * (2 << 20), "larger than 1 MiB"),
        (b"{}", "it has no 'hook_event_name'"),
        (payload(hook_event_name="pretooluse"), "its event is 'pretooluse', not one of UserPromptSubmit, PreToolUse"),
        (payload(cwd=None), "must be text"),
        (payload(), "the tool call has no 'file_path'"),
    ],
    ids=range(9),
)
def test_a_bad_payload_lets_the_agent_go_on_and_names_the_cause(monkeypatch, data, cause):
    monkeypatch.setattr(hook, "PAYLOAD_LIMIT", 1 << 20)
    reply = hook.respond("claude", data)
    assert list(reply) == ["systemMessage"] and cause in reply["systemMessage"]
