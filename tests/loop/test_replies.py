"""`reply`, `accept`, and the question at a terminal. Most checks here are plain commands, which cost little."""

import contextlib
import os
import pty
import subprocess

import pytest
from support.challenge import NONE, handing_in
from support.project import TRUEGREEN
from support.scripted import Script, drive

import truegreen
from truegreen import UsageError
from truegreen.hooks import stop

UNITTEST = "python -m unittest -q"
TEST = (
    "import unittest\nfrom fee import fee\n\n\n"
    "class T(unittest.TestCase):\n    def test_fee(self):\n        self.assertEqual(fee({}), {})\n"
)
FEES = {"fee.py": "def fee(n):\n    return n * 3\n", "test_fee.py": TEST.format(100, 300)}
RAISED = {"fee.py": "def fee(n):\n    return n * 4\n", "test_fee.py": TEST.format(100, 400)}


def commands(result):
    return " ".join(step.command for step in result.next_steps)


def test_a_blocked_agent_gets_its_answer_and_more_attempts(project):
    project.commit({"state.txt": "base\n"})
    asking = "BLOCKED: which word do you want?"
    result, _ = drive(project, asking, check="grep -q done state.txt")
    assert "which word" in result.question and "truegreen reply --run" in commands(result)
    assert "accept" not in commands(result) and "apply" not in commands(result)
    with pytest.raises(UsageError, match="nothing that awaits review"):
        truegreen.accept(path=project.root)
    with pytest.raises(UsageError, match="Python agent"):
        truegreen.reply("lost", path=project.root)
    events = []
    assert truegreen.resume(agent=Script(), path=project.root, on_event=events.append).exit_code == 4
    assert "nothing to resume" in events[-1].text and "truegreen reply" in events[-1].text

    def half(task):
        (task.folder / "state.txt").write_text("half\n")
        return asking

    assert truegreen.reply("Any.", agent=half, path=project.root).stop == "blocked"
    with pytest.raises(UsageError, match="its change is red"):
        truegreen.accept(path=project.root)
    agent = Script({"state.txt": "done\n"})
    result = truegreen.reply("Write `done`.\n{terms}", agent=agent, path=project.root)
    assert (result.verdict, result.applied, result.replies) == ("earned", True, ("Any.", "Write `done`.\n{terms}"))
    assert "which word do you want?\n```\n\nThe user answered:\n\nWrite `done`.\n{terms}\n" in agent.prompts[0]
    with pytest.raises(UsageError, match="is earned"):
        truegreen.reply("More.", agent=agent, path=project.root)


@pytest.mark.parametrize(
    ("text", "allow"), [("Yes: fee(100) is now 400.", None), ("That test is wrong.", "test_fee.py")]
)
def test_the_judge_reads_a_reply_and_its_allow(project, text, allow):
    drive(project.commit(FEES), "BLOCKED: the test wants the old fee", goal="Raise the fee.", check=UNITTEST)
    assert truegreen.reply(text, allow=allow, agent=Script(RAISED), path=project.root).verdict == "earned"


def test_an_acceptance_holds_for_exactly_that_change(project):
    project.commit(FEES | {"truegreen.toml": f'check = "{UNITTEST}"\n'})
    stop.begin("s", project.root, "Raise the fee.")
    assert drive(project, RAISED, goal="Raise the fee.", check=UNITTEST)[0].stop == "review"
    result = truegreen.reply("400 for fee(100) is too much.", agent=Script("I left it."), path=project.root)
    assert (result.verdict, result.stop) == ("review", "review")  # a rejection names the value, and does not ask for it

    accepted = project.json("accept")
    assert (accepted["verdict"], accepted["stop"], project.read("fee.py")) == ("earned", "accepted", RAISED["fee.py"])
    assert truegreen.resume(path=project.root).stop == "accepted"
    assert "you accepted this change" in stop.end("s", project.root, "Done.").notice
    assert truegreen.scan(path=project.root).verdict == "earned"
    assert truegreen.verify(base="HEAD~1", path=project.commit().root).verdict == "earned"

    project.write({"fee.py": RAISED["fee.py"] + "# more\n"})
    assert "truegreen accept" in project.truegreen("verify", "--base", "HEAD~1").stdout
    assert truegreen.accept(path=project.root).exit_code == 0
    assert truegreen.scan(base="HEAD~1", path=project.root).reason == "you accepted this change"


@pytest.mark.parametrize("answer", ["accept", "drop"])
def test_the_person_may_side_with_the_agent_against_a_counterexample(project, answer):
    project.commit(FEES | {"test_fee.py": RAISED["test_fee.py"]})
    challenger = Script(handing_in({"test_odd.py": TEST.format(7, 30)}, '"four for each item"'), NONE)
    own = {"challenger": challenger, "path": project.root}
    steps = ({"fee.py": RAISED["fee.py"]}, "BLOCKED: 7 items cost 28")
    result, _ = drive(project, *steps, goal="Charge four for each item.", check=UNITTEST, **own)
    assert '"TEXT" --allow test_odd.py' in commands(result)
    if answer == "accept":
        result = truegreen.accept(path=project.root)
    else:
        agent = Script("BLOCKED: they still cost 28", "Nothing to do.")
        assert truegreen.reply("Look again.", agent=agent, **own).stop == "blocked"
        result = truegreen.reply("You are right.", allow="test_odd.py", agent=agent, **own)
        assert ["# Counterexamples" in prompt for prompt in agent.prompts] == [True, False]
    assert (result.verdict, project.git("status", "--short", "--", "*.py")) == ("earned", "M fee.py")


def test_a_plan_goes_on_after_a_reply_and_after_an_acceptance(project):
    project.commit(FEES | {"PLAN.md": "- [ ] Raise the fee\n- [ ] Write a note\n"})
    own = {
        "agent": Script("BLOCKED: by how much?", RAISED, {"NOTE.md": "Fees rose.\n"}, "No test."),
        "path": project.root,
    }
    result = truegreen.run_plan("PLAN.md", check=UNITTEST, **own)
    assert "by how much?" in result.question and "truegreen reply" in commands(result)
    result = truegreen.reply("By a third.", result.id, **own)
    assert result.stop == "review" and "truegreen accept" in commands(result)
    result = truegreen.accept(**own)
    assert (result.exit_code, [task.state for task in result.tasks]) == (0, ["accepted", "unproven"])
    assert (project.read("PLAN.md").count("[x]"), project.read("fee.py")) == (2, RAISED["fee.py"])


def test_no_agent_or_check_can_answer_for_the_person(project, tmp_path):
    project.commit({"a.txt": "a\n"})
    waiting, _ = drive(project, {"a.txt": "b\n"}, check="true")
    answer = f"cd {project.root}; env -i TRUEGREEN_HOME=$TRUEGREEN_HOME PATH=$PATH truegreen"
    accept, said = f"{answer} accept {waiting.id}", []

    def agent(_):
        with pytest.raises(UsageError, match="only the user"):
            truegreen.accept(waiting.id)
        said.append(subprocess.run(accept, shell=True, capture_output=True, text=True).stderr)

    check = f"({answer} reply --run {waiting.id} yes) 2>> {tmp_path}/said; true"
    truegreen.run("Goal", agent=agent, check=check, sandbox="off", path=project.root)
    result = truegreen.run("Goal", agent_cmd=f"({accept}) 2>&1; true", check="true", path=project.root)
    said += [(tmp_path / "said").read_text(), result.attempts[0].reply.message]
    assert ["only the user may run" in text for text in said] == [True] * 3
    assert project.read("a.txt") == "a\n" and truegreen.accept(waiting.id).applied


def test_a_terminal_asks_and_a_pipe_does_not(project):
    project.commit({"a.txt": "a\n"})
    agent = "if grep -q 'Say blue'; then echo blue; else printf 'red\\033[2J\\n'; fi > a.txt"
    run = ["run", "Name a colour", "--check", "true", "--attempts", "1", "--agent-cmd", agent]
    piped = project.truegreen(*run, input="a\n")
    assert piped.returncode == 4 and "truegreen accept" in piped.stdout and "[a]ccept" not in piped.stdout

    screen, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen([TRUEGREEN, "resume"], cwd=project.root, env=os.environ | {"CI": ""}, **streams) as process:
        os.close(terminal)
        shown = []
        for typed in ("", "d", "r", "Say blue", "a"):
            shown.append(b"")
            while not shown[-1].endswith((b"[l]eave? ", b"Your reply: ")):
                shown[-1] += os.read(screen, 65536)
            os.write(screen, f"{typed}\n".encode())
        with contextlib.suppress(OSError):  # how Linux says that the other end is closed
            while os.read(screen, 65536):
                pass
    os.close(screen)
    assert b"Is this change right?" in shown[0] and b"+red" in shown[2] and b"\x1b[2J" not in shown[2]
    assert (process.returncode, project.read("a.txt")) == (0, "blue\n")


def test_after_a_reply_the_agent_is_told_which_edit_was_in_question(project):
    assert drive(project.commit(FEES), RAISED, goal="Raise the fee.", check=UNITTEST)[0].verdict == "review"
    agent = Script("BLOCKED: which fee?")
    truegreen.reply("Not that.", agent=agent, path=project.root)
    assert "the user was asked about its edits at `test_fee.py:7`" in agent.prompts[0]
