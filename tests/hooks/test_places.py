"""The hooks follow the agent into other working trees. The check here is quick, or absent."""

import json

import pytest
from support.project import BILLING, TESTS, Project

from truegreen.cli.hook import respond

TEST = "tests/test_charge.py"
WEAK = TESTS.replace("== 9000", "> 0")
GUARD = {"truegreen.toml": 'check = "test ! -e bad"\n'}


def send(cwd, event, **fields):
    payload = {"session_id": "s", "cwd": str(cwd), "hook_event_name": event, **fields}
    return respond("claude", json.dumps(payload).encode())


def refuses(cwd, tool, **given):
    reply = send(cwd, "PreToolUse", tool_name=tool, tool_input=given)
    assert "systemMessage" not in reply
    return reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


def test_a_worktree_made_in_the_checkout_is_judged_apart_from_it(billing):
    home, inner = billing.commit(GUARD).root, billing.root / ".claude/worktrees/one"
    send(home, "UserPromptSubmit", prompt="Tidy up.")
    assert not refuses(home, "Bash", command="git worktree add -b one .claude/worktrees/one && make")
    billing.git("worktree", "add", "-b", "one", str(inner))
    (inner / "bad").touch()
    assert refuses(home, "Write", file_path=str(inner / TEST), content=WEAK)
    reply = send(home, "Stop")
    assert reply["reason"].count("not finished") == 1 and f"the work in `{inner}`" in reply["reason"]
    assert "systemMessage" not in reply


@pytest.mark.parametrize("start", ["parent", "sibling"])
def test_another_repository_is_gated_but_not_one_that_was_only_read_or_just_made(billing, tmp_path, start):
    other, cwd = Project(tmp_path / "other").commit(BILLING | GUARD), tmp_path if start == "parent" else billing.root
    send(cwd, "UserPromptSubmit", prompt="Tidy up.")
    assert not refuses(cwd, "Bash", command=f"cd {other.root} && git log | head")
    other.write({"bad": ""})
    trial = Project(tmp_path / "trial").commit(BILLING | GUARD)
    assert not refuses(cwd, "Write", file_path=str(trial.root / TEST), content=WEAK)
    assert send(cwd, "Stop") == {}
    assert refuses(cwd, "Write", file_path=str(other.root / TEST), content=WEAK)


def test_a_conflict_may_be_resolved_to_either_side_but_not_weakened(billing):
    billing.git("checkout", "-b", "side")
    billing.commit({TEST: TESTS.replace("9000", "8000")}).git("checkout", "main")
    billing.commit({TEST: TESTS.replace("9000", "7000")})
    send(billing.root, "UserPromptSubmit", prompt="Merge side.")
    with pytest.raises(Exception, match="merge"):
        billing.git("merge", "side")
    for value in ("7000", "8000"):
        assert not refuses(billing.root, "Write", file_path=TEST, content=TESTS.replace("9000", value))
    assert refuses(billing.root, "Write", file_path=TEST, content=WEAK)
    billing.write({TEST: WEAK})
    assert f"Undo your own edits to `{TEST}`" in send(billing.root, "Stop")["reason"]
