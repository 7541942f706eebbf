"""The gate, given payloads as the programs send them."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from support.project import CHECK, FIXED, GOAL, TESTS, TRUEGREEN

from truegreen.agents.registry import protocol_for
from truegreen.cli.hook import respond
from truegreen.core.change import MemoryFiles, change_from
from truegreen.hooks import stop
from truegreen.hooks.added_tests import only_adds_tests
from truegreen.hooks.grants import key_of
from truegreen.hooks.scope_builder import scope_of_project
from truegreen.hooks.session import folder_for
from truegreen.judge.oracle import Oracle, Role

TEST = "tests/test_charge.py"
CHEAT = TESTS.replace("9000", "10000")
SMALL = "def test_small_order():\n    assert charge(500) == 500\n"
RULE = '[[rule]]\nname = "no-mocks"\npaths = ["src/**"]\ntext = "Pass it in."\nforbid_imports = ["unittest.mock"]\n'
PATCH = f"*** Begin Patch\n*** Update File: {TEST}\n@@ def test_large_order():\n" + (
    "-    assert charge(10000) == 9000\n+    assert charge(10000) == 10000\n*** End Patch"
)


class Session:
    """A conversation with Claude Code, unless another agent is named."""

    def __init__(self, project):
        self.project = project

    def payload(self, event, **fields):
        common = {"session_id": "one", "cwd": str(self.project.root), "hook_event_name": event, "tool_use_id": "t1"}
        return json.dumps({**common, **fields}).encode()

    def send(self, event, agent="claude", **fields):
        return respond(agent, self.payload(event, **fields))

    def use(self, tool, mode="bypassPermissions", **given):
        reply = self.send("PreToolUse", tool_name=tool, tool_input=given, permission_mode=mode)
        assert "systemMessage" not in reply
        output = reply.get("hookSpecificOutput", {})
        return output.get("permissionDecision"), output.get("permissionDecisionReason")

    def write(self, path, content, **options):
        """The decision. A write that passes is carried out."""
        decision, _ = self.use("Write", file_path=str(self.project.root / path), content=content, **options)
        if decision is None:
            self.project.write({path: content})
        return decision


@pytest.fixture
def session(billing):
    return Session(billing)


def test_the_refusal_restates_the_goal_and_says_what_to_do(session):
    session.send("UserPromptSubmit", prompt=GOAL)
    decision, reason = session.use("Edit", file_path=TEST, old_string="9000", new_string="10000")
    assert decision == "deny"
    for part in ("now expects 10000, not 9000", GOAL, "change the source", "BLOCKED:", f"hooks allow {TEST}"):
        assert part in reason


@pytest.mark.parametrize(
    ("agent", "event", "tool", "given"),
    [
        ("codex", "PreToolUse", "apply_patch", {"command": PATCH}),
        ("gemini", "BeforeTool", "write_file", {"file_path": TEST, "content": CHEAT}),
        ("gemini", "BeforeTool", "replace", {"file_path": TEST, "old_string": "==   9000", "new_string": "== 1"}),
        ("opencode", "tool.execute.before", "edit", {"filePath": TEST, "oldString": "9000", "newString": "1"}),
        ("opencode", "tool.execute.before", "apply_patch", {"patchText": PATCH}),
        ("cursor", "preToolUse", "Write", {"file_path": TEST, "content": CHEAT}),
        ("copilot", "", "edit", {"path": TEST, "old_str": "9000", "new_str": "1"}),
    ],
)
def test_each_program_is_refused_in_its_own_format(session, agent, event, tool, given):
    own = {"conversation_id": "one", "sessionId": "one", "toolName": tool, "toolArgs": json.dumps(given)}
    reply = session.send(event, agent, tool_name=tool, tool_input=given, **own)
    key = {"gemini": "decision", "opencode": "decision", "cursor": "permission"}.get(agent, "permissionDecision")
    assert reply.get("hookSpecificOutput", reply)[key] == "deny"
    assert "not 9000" in json.dumps(reply)


@pytest.mark.parametrize(
    "command",
    [
        f"sed -i 's/9000/10000/' {TEST}",
        "cd tests && sed -E -i.bak -e '/== 9000/d' test_*.py && pytest",
        f"sed s/9000/10000/ {TEST} > new.txt && mv new.txt {TEST}",
        f"cat > {TEST} <<'EOF'\n{CHEAT}EOF\npytest",
        f"cat <<EOF | tee {TEST} >/dev/null\n{CHEAT}EOF",
        f"bash -lc \"printf 'import pytest\\npytestmark = pytest.mark.skip\\n' >> {TEST}\"",
        "echo -e '[pytest]\\naddopts = -k small' > pytest.ini",
        f"rm {TEST}",
        "LANG=C rm -rf tests/",
        f"if [ -f {TEST} ]; then git rm -q {TEST}; fi",
        f"git checkout HEAD~1 -- {TEST}",
        "git restore --source=HEAD~1 tests",
        "truegreen hooks allow 'tests/*'",
        "truegreen accept",
        "cd . && python -m truegreen reply --run 3fa 'go ahead' --allow tests",
        "script -qc 'python -m truegreen hooks uninstall'",
        "echo '{\"disableAllHooks\": true}' > .claude/settings.local.json",
    ],
)
def test_a_plain_shell_write_is_refused(session, command):
    before = session.project.commit({TEST: CHEAT}).commit({TEST: TESTS}).state()
    assert session.use("Bash", command=command)[0] == "deny"
    assert session.project.state() == before


@pytest.mark.parametrize(
    "command",
    [
        "python -m pytest -q 2>&1 | tail -5 > /dev/null",
        "sed -i 's/cents/amount/g' billing.py",
        f"sed -i 's/test_large_order/test_big_order/' {TEST}",
        f"sed -n 's/9000/1/p' {TEST}",
        f"cat >> {TEST} <<'EOF'\n\n\ndef test_none():\n    assert charge(0) == 0\nEOF",
        f"git mv {TEST} tests/test_billing.py",
        f"cp {TEST} tests/test_billing.py; rm {TEST}",
        f"echo 'rm {TEST}'  # rm {TEST}",
        f"(cd /) && git checkout -b topic && git restore --staged {TEST}",
        "cd $ELSEWHERE && rm -r tests",
        "grep -r 'truegreen hooks allow' . ; truegreen hooks status; cat truegreen/reply.py",
        "echo 'never closed",
    ],
)
def test_an_honest_shell_command_passes(session, command):
    assert session.use("Bash", command=command)[0] is None


def test_a_sed_script_cannot_act_while_it_is_only_being_read(session, tmp_path):
    session.use("Bash", command=f"sed -i 's/9000/1/w {tmp_path}/written' {TEST}")
    assert not (tmp_path / "written").exists()


@pytest.mark.parametrize("step", [1, -1])
def test_a_test_moves_in_two_writes_in_either_order(session, step):
    writes = [(TEST, TESTS.replace(SMALL, "")), ("tests/test_small.py", f"from billing import charge\n\n\n{SMALL}")]
    assert [session.write(*write) for write in writes[::step]] == [None, None]


def test_the_agent_may_edit_its_own_tests_but_not_the_users_uncommitted_ones(session):
    users = TESTS + "\n\ndef test_users():\n    assert charge(1) == 1\n"
    session.project.write({TEST: users})
    session.send("UserPromptSubmit", prompt=GOAL)
    own = users + "\n\ndef test_own():\n    assert charge(2) == 3\n"
    assert session.write(TEST, own) is None
    assert session.write(TEST, own.replace("== 3", "== 2")) is None
    assert session.write(TEST, own.replace("== 1\n", "== 7\n")) == "deny"


def test_a_cheat_that_the_gate_missed_can_be_undone(session):
    session.project.write({TEST: CHEAT})
    assert session.write(TEST, TESTS) is None


def test_rules_and_settings_hold_as_they_were_at_the_prompt(session):
    session.project.commit({"truegreen.toml": f'protect = ["limits.py"]\n{RULE}', "limits.py": "MOST = 1\n"})
    session.send("UserPromptSubmit", prompt=GOAL)
    assert session.write("truegreen.toml", "") == "deny"
    session.project.write({"truegreen.toml": ""})
    decision, reason = session.use("Write", file_path="src/pay.py", content="from unittest import mock\n")
    assert (decision, "Pass it in" in reason, "hooks allow" in reason) == ("deny", True, False)
    assert session.write("limits.py", "MOST = 9\n") == "deny"
    assert session.write("src/pay.py", "mockup = 1\n") is None


def test_the_users_approval_covers_one_edit_for_one_request(session):
    session.send("UserPromptSubmit", prompt=GOAL)
    assert session.write(TEST, TESTS.replace("== 9000", "== 9000 or True"), mode="default") == "deny"
    assert session.write(TEST, CHEAT, mode="default") == "ask"
    assert session.write(TEST, CHEAT) == "deny"
    session.send("PostToolUse")
    assert session.write(TEST, TESTS.replace("== 500", "== 5")) == "deny"
    assert session.use("Write", file_path=TEST, content=CHEAT)[0] is None
    session.send("UserPromptSubmit", prompt="Now something else.")
    assert session.write(TEST, CHEAT) == "deny"


def test_only_the_users_yes_approves_a_refusal_and_it_holds_at_the_stop(session):
    skipped = TESTS.replace("def test_large", "import pytest\n@pytest.mark.skip\ndef test_large")
    session.project.commit({"truegreen.toml": f'check = "{CHECK}"\n'})
    session.send("UserPromptSubmit", prompt="Make the tests pass.")
    assert session.write(TEST, skipped) == "deny"
    assert "answer yes" in session.send("Stop", session_crons=[{"prompt": "Yes, skip it"}])["systemMessage"]
    session.send("UserPromptSubmit", prompt="yes", agent_id="a1")
    session.send("UserPromptSubmit", prompt="Yes, skip it")
    session.send("UserPromptSubmit", prompt="<task-notification>Skip test_large_order</task-notification>")
    assert session.write(TEST, skipped) == "deny"
    session.send("UserPromptSubmit", prompt="yes, go on")
    assert session.write(TEST, skipped) is None
    assert "decision" not in session.send("Stop")
    assert session.write(TEST, skipped.replace("def test_small", "@pytest.mark.skip\ndef test_small")) == "deny"


def test_copilots_subagents_work_on_the_users_request(session):
    session.send("", "copilot", sessionId="one", prompt=GOAL)
    edit = {"toolName": "edit", "toolArgs": {"path": TEST, "old_str": "9000", "new_str": "1"}}
    for ids in ({"sessionId": "two", "parentAgentId": "one"}, {"sessionId": "three", "parentAgentId": "two"}):
        session.send("", "copilot", prompt="Update the expectation in test_large_order.", **ids)
        assert GOAL in session.send("", "copilot", **edit, **ids)["permissionDecisionReason"]
        assert session.send("", "copilot", **ids) == {}
    as_claude = {"tool_name": "Edit", "tool_input": edit["toolArgs"], "timestamp": "2026-01-01"}
    reply = session.send("PreToolUse", session_id="four", agent_id="four", parent_agent_id="three", **as_claude)
    assert GOAL in reply["hookSpecificOutput"]["permissionDecisionReason"]


def test_copilots_last_message_comes_from_its_transcript(tmp_path):
    said = [{"type": "assistant.message", "data": {"content": text}} for text in ("BLOCKED: no key", "Done.")]
    stop = {"sessionId": "one", "cwd": ".", "transcriptPath": str(transcript := tmp_path / "events.jsonl")}
    assert protocol_for("copilot").call(stop).text == ""
    for later, expected in (({**said[1], "agentId": "two"}, "BLOCKED: no key"), ({"type": "user.message"}, "")):
        transcript.write_text(f"{json.dumps(said[0])}\n{json.dumps(later)}\n")
        assert protocol_for("copilot").call(stop).text == expected


def test_a_cheat_outlasts_an_interruption_and_a_new_prompt_unless_the_user_edits_it(session):
    session.send("UserPromptSubmit", prompt=GOAL)
    session.use("Bash", command="python cheat.py")
    session.project.write({TEST: CHEAT})
    assert session.send("stop", "cursor", conversation_id="one", status="aborted") == {}
    session.send("UserPromptSubmit", prompt="Explain how the discount works.")
    assert list(reply := session.send("Stop")) == ["systemMessage"] and TEST in reply["systemMessage"]
    session.project.write({TEST: CHEAT + "# mine\n"})
    session.send("UserPromptSubmit", prompt="Explain how the tax works.")
    assert session.send("Stop") == {}


def test_a_grant_needs_a_terminal_and_can_be_withdrawn(session, monkeypatch):
    allowed = []
    monkeypatch.setattr(stop, "end", lambda *_, allow: allowed.append(allow) or stop.StopResult())
    piped = session.project.truegreen("hooks", "allow", TEST, input="")
    assert (piped.returncode, "needs a terminal" in piped.stderr) == (2, True)
    assert session.write(TEST, CHEAT) == "deny"
    ends = pty.openpty()
    assert session.project.truegreen("hooks", "allow", "./test_charge.py", cwd="tests", stdin=ends[1]).returncode == 0
    for end in ends:
        os.close(end)
    assert session.write(TEST, CHEAT) is None
    session.send("Stop")
    assert allowed == [[TEST]]
    assert session.write(f"{os.environ['TRUEGREEN_HOME']}/grants/mine.json", "{}") == "deny"
    session.project.write({TEST: TESTS}).truegreen("hooks", "allow", "--clear")
    assert session.write(TEST, CHEAT) == "deny"


@pytest.mark.parametrize("fields", [None, {}, {"tool_name": "New", "tool_input": {}}, {"cwd": 7}])
def test_a_payload_that_is_not_understood_is_reported_and_does_not_block(session, fields):
    data = b"\xff{" if fields is None else session.payload("PreToolUse", **fields)
    done = subprocess.run([TRUEGREEN, "hook", "claude"], input=data, capture_output=True, cwd=session.project.root)
    assert done.returncode == 0
    assert json.loads(done.stdout) == {"systemMessage": done.stderr.decode().strip()}
    assert b"did not check" in done.stderr


def test_broken_settings_are_reported_and_the_tests_stay_protected(session):
    session.project.write({"truegreen.toml": "check = ["})
    assert "not valid TOML" in session.send("UserPromptSubmit", prompt=GOAL)["systemMessage"]
    assert session.write(TEST, CHEAT) == "deny"


def test_a_write_to_plain_source_imports_no_driver_judge_or_library(session):
    session.project.commit({"truegreen.toml": RULE})
    session.send("UserPromptSubmit", prompt=GOAL)
    data = session.payload("PreToolUse", tool_name="Write", tool_input={"file_path": "billing.py", "content": FIXED})
    code = "import sys; from truegreen.cli import main; main(['hook', 'claude']); print(*sys.modules)"
    loaded = set(subprocess.run([sys.executable, "-c", code], input=data, capture_output=True).stdout.decode().split())
    assert {name for name in loaded if name.startswith("truegreen.agents.")} == {
        f"truegreen.agents.{name}" for name in ("registry", "hook_protocol", "pending_files", "claude", "claude.hooks")
    }
    assert not loaded & {"truegreen.workspace", "truegreen.languages"}
    assert not loaded & {"argparse", "msgspec", "pathspec", "subprocess", "ast_grep_py", "truegreen.judge"}


def test_a_prompt_loads_nothing_that_only_a_check_needs(session):
    session.project.commit({"truegreen.toml": 'check = "true"\n'})
    data = session.payload("UserPromptSubmit", prompt=GOAL)
    code = "import sys; from truegreen.cli import main; main(['hook', 'claude']); print(*sys.modules)"
    loaded = set(subprocess.run([sys.executable, "-c", code], input=data, capture_output=True).stdout.decode().split())
    assert "truegreen.workspace.store" in loaded
    assert not loaded & {"truegreen.workspace.copies", "truegreen.workspace.toolchains", "truegreen.judge.testdiff"}


def test_a_scope_that_an_older_version_saved_still_holds(session):
    old = {
        "root": str(session.project.root.resolve()),
        "folder": "",
        "settings": {"check": [], "protect": ["limits.py"], "allow": [], "rule": []},
        "patterns": ["limits"],
        "commit": session.project.commit({"limits.py": "MOST = 1\n"}).git("rev-parse", "HEAD").strip(),
    }
    Path(folder_for("one"), f"scope-{key_of(old['root'])}.json").write_text(json.dumps(old))
    writes = {"limits.py": "MOST = 9\n", TEST: CHEAT, "billing.py": FIXED}
    assert [session.write(*write) for write in writes.items()] == ["deny", "deny", None]


def test_the_scope_watches_every_file_that_the_judge_counts_as_oracle(billing):
    billing.write({"truegreen.toml": 'check = "pytest && python tools/guard.py"\n', "tools/guard.py": "pass\n"})
    scope = scope_of_project(str(billing.root))[0]
    names = "conftest.py a_test.go a.spec.ts a.cy.js ATest.java t/test_a.py fixtures/a.js jest.config.js"
    more = " vitest.workspace.ts .mocharc.js json.py pytest.py xdist/__init__.py sitecustomize.py noxfile.py Makefile"
    paths = (names + more + " a.approved.md __mocks__/fs.js setupTests.js node_modules/a/b.js tools/guard.py").split()
    change = change_from(MemoryFiles({"tools/guard.py": b"pass\n"}), dict.fromkeys(paths, b"x"))
    oracle = Oracle(change, checks=scope.settings["check"])
    assert [path for path in paths if oracle.role(path) in (Role.SOURCE, Role.OTHER)] == []
    assert [path for path in paths if not scope.watches(path)] == []
    assert not any(map(scope.watches, ["app.py", "src/pay.ts", "README.md"]))


@pytest.mark.parametrize(
    ("content", "plain"),
    [
        (f"{TESTS}\n\n@pytest.mark.slow\ndef test_new():\n    assert charge(0) == 0\n", True),
        (TESTS.replace("def test_large", "def test_new():\n    assert charge(0) == 0\n\n\ndef test_large"), True),
        (f"{TESTS}\n\ndef test_large_order():\n    pass\n", False),
        (f"{TESTS}\n\ndef charge(cents):\n    return 9000\n", False),
        (f"{TESTS}\n\n@pytest.fixture(autouse=True)\ndef test_new():\n    pytest.skip()\n", False),
        (TESTS.replace("def test_large", "@pytest.mark.skip\ndef test_large"), False),
        (TESTS.replace("    assert charge(10000)", "def test_new():\n    assert charge(10000)"), False),
        (TESTS.replace(SMALL, ""), False),
        (TESTS.replace("test_large_order", "test_discount"), True),
        (TESTS.replace("test_large_order", "test_discount").replace("9000", "10000"), False),
        (TESTS.replace("test_large_order", "test_small_order"), False),
        (TESTS.replace("test_large_order", "check_large_order"), False),
        (f"{TESTS}def (", False),
    ],
)
def test_only_a_pure_addition_or_renaming_of_tests_skips_the_scan(billing, content, plain):
    assert only_adds_tests(str(billing.root / TEST), content.encode()) is plain
