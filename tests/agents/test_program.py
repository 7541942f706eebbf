"""How a program is started and ended, with shell scripts standing in for it."""

import json
import shlex
import time

import pytest
from msgspec.structs import replace

from truegreen.agents import NAMES, Reply, ToolCall
from truegreen.agents.registry import driver_for

RESULT = {"type": "result", "is_error": False, "result": "done", "total_cost_usd": 0.25}
RETRY = {"type": "system", "subtype": "api_retry", "error_status": 401, "error": "authentication_failed"}
TOOL = {"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "Bash", "input": {"command": "ls"}}]}}


def prints(*events):
    return "".join(f"printf '%s\\n' {shlex.quote(json.dumps(event))}\n" for event in events)


@pytest.fixture
def agent(stand_in):
    return lambda name, body, **options: driver_for(name)(stand_in(name, body), **options)


def test_a_program_that_hangs_after_its_result_is_ended_and_the_result_kept(agent, make_task):
    claude = agent("claude", prints(RESULT) + "sleep 60")
    claude.linger = 0.2
    started = time.monotonic()
    assert claude.work(make_task()) == Reply("done", cost=0.25)
    assert time.monotonic() - started < 10


def test_a_time_out_keeps_the_work_so_far(agent, make_task):
    reply = agent("claude", prints(TOOL, RETRY) + "sleep 60").work(make_task(timeout=0.5))
    assert reply == Reply(timed_out=True, tool_calls=(ToolCall("shell", "ls"),))


def test_a_time_out_spent_on_retries_gives_their_cause(agent, make_task):
    reply = agent("claude", prints(RETRY) + "sleep 60").work(make_task(timeout=0.5))
    assert (reply.timed_out, reply.failure.kind) == (True, "login")


def test_an_error_that_was_retried_successfully_is_not_a_failure(agent, make_task):
    assert agent("claude", prints(RETRY, TOOL, RESULT)).work(make_task()).failure is None


def test_tool_calls_are_reported_while_the_program_runs(agent, make_task):
    task = make_task(timeout=10)
    task = replace(task, report=lambda line: (task.folder / "allowed").write_text(line))
    reply = agent("claude", prints(TOOL) + "until [ -e allowed ]; do sleep 0.05; done\n" + prints(RESULT)).work(task)
    assert (reply.message, (task.folder / "allowed").read_text()) == ("done", "shell ls")


def test_lines_that_are_not_understood_are_ignored(agent, make_task):
    odd = prints([1], {"type": "assistant", "message": {"content": [7]}}, {"type": "new"})
    assert agent("claude", "echo banner; echo '{cut'\n" + odd + prints(RESULT)).work(make_task()).message == "done"


def test_stderr_is_not_classified_once_the_model_has_worked(agent, make_task):
    failure = agent("claude", prints(TOOL) + "echo 'Error: rate limit' >&2; exit 1").work(make_task()).failure
    assert (failure.kind, failure.message) == ("crash", "Claude Code exited with status 1: Error: rate limit")


def test_a_missing_program_is_a_start_failure(make_task, tmp_path):
    assert driver_for("codex")(str(tmp_path / "gone")).work(make_task()).failure.kind == "start"


@pytest.mark.parametrize("name", NAMES)
def test_the_model_and_extra_arguments_are_passed_but_never_the_prompt(agent, make_task, name):
    task = make_task("a-very-long-prompt " * 50_000)
    agent(name, 'printf "%s\\n" "$@" > argv; cat > stdin', model="big", args=["--extra", "two words"]).work(task)
    argv = (task.folder / "argv").read_text()
    assert argv.endswith("--model\nbig\n--extra\ntwo words\n")
    assert "a-very-long-prompt" not in argv
    assert any(task.prompt in path.read_text() for path in [task.folder / "stdin", *task.scratch.iterdir()])


@pytest.mark.parametrize(("name", "flag"), [("claude", "--max-budget-usd"), ("mini", "--cost-limit")])
@pytest.mark.parametrize(("left", "cap"), [(1.5, "1.5000"), (1e-9, "0.0001")])
def test_the_money_left_becomes_the_programs_cap(make_task, name, flag, left, cap):
    assert driver_for(name)(name).arguments(make_task(max_cost=left))[-2:] == [flag, cap]
    assert flag not in driver_for(name)(name).arguments(make_task())


def test_the_users_own_variables_win(agent, make_task):
    task = make_task(env={"CLAUDE_CODE_MAX_RETRIES": "9"})
    agent("claude", "echo $CLAUDE_CODE_MAX_RETRIES > seen").work(task)
    assert (task.folder / "seen").read_text() == "9\n"


def test_aider_leaves_only_the_files_that_were_there(agent, make_task):
    task = make_task(timeout=0.5)
    (task.folder / ".aider.conf.yml").touch()
    agent("aider", "mkdir .aider.tags.cache.v4; touch .aider.tags.cache.v4/db .aider.log; sleep 60").work(task)
    assert [path.name for path in task.folder.iterdir()] == [".aider.conf.yml"]


def test_aider_is_given_the_files_that_exist_and_no_command(make_task):
    task = make_task("/run rm -r .", files=("a.py", "gone.py"))
    (task.folder / "a.py").touch()
    arguments = driver_for("aider")("aider").arguments(task)
    assert [word for word in arguments if word.startswith("--file")] == ["--file=a.py"]
    assert (task.scratch / "message.txt").read_text() == " /run rm -r ."


def test_aider_that_exits_0_without_asking_its_model_has_failed(agent, make_task):
    failure = agent("aider", "echo 'You need to specify a model'").work(make_task()).failure
    assert (failure.kind, failure.message) == ("start", "aider never asked its model: You need to specify a model")


def test_cursors_documented_output(agent, make_task):
    def says(text):
        return {"type": "assistant", "message": {"content": [{"type": "text", "text": text}]}}

    call = {"type": "tool_call", "subtype": "started", "tool_call": {"writeToolCall": {"args": {"path": "a.py"}}}}
    usage = {"inputTokens": 3, "cacheReadTokens": 4, "outputTokens": 2}
    result = {"type": "result", "result": "Looking.Done.", "usage": usage}
    body = prints(says("Looking."), call, {**call, "subtype": "completed"}, says("Done."), result)
    assert agent("cursor", body).work(make_task()) == Reply("Done.", None, 7, 2, tool_calls=(ToolCall("edit", "a.py"),))


def test_copilots_events(agent, make_task):
    def says(text):
        return {"type": "assistant.message", "data": {"content": text}}

    call = {"type": "tool.execution_start", "data": {"toolName": "bash", "arguments": {"command": "ls"}}}
    body = prints(says("Looking."), call, says("Done."), {"type": "result", "exitCode": 0})
    assert agent("copilot", body).work(make_task()) == Reply("Done.", tool_calls=(ToolCall("shell", "ls"),))
    error = {"type": "session.error", "data": {"message": "No.", "statusCode": 401}}
    assert agent("copilot", prints(error, {"type": "result", "exitCode": 1})).work(make_task()).failure.kind == "login"


@pytest.mark.parametrize("name", ["cursor", "copilot"])
def test_a_login_error_on_stderr(agent, make_task, name):
    assert agent(name, "echo 'Error: Authentication required.' >&2; exit 1").work(make_task()).failure.kind == "login"
