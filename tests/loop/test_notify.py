"""The `notify` command. The check is a shell command, since these tests are not about the judge."""

import json
import shlex

import pytest
from support.scripted import Script, drive

import truegreen
from truegreen import Reply
from truegreen.agents import Failure

CHECK, YES = "grep -q yes word", {"word": "yes"}
SECRET = "9f8a7Qw6e5r4t3Zy2u1i0pLk"


class Inbox:
    def __init__(self, path):
        self.path, self.command = path, f"cat >> {shlex.quote(str(path))}"

    def events(self):
        return [json.loads(line) for line in self.path.read_text().splitlines()]


@pytest.fixture
def inbox(tmp_path):
    return Inbox(tmp_path / "events")


def test_an_error_a_question_and_the_end_are_each_sent_once(project, inbox, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", SECRET)
    project.commit({"word": "no", "truegreen.toml": f"notify = {json.dumps(inbox.command)}\n"})
    goal = f"say $(touch made) with {SECRET}"
    with pytest.raises(truegreen.AgentError):
        drive(project, Reply(failure=Failure("login", "no key")), goal=goal, check=CHECK, attempts=3)
    project.write({"truegreen.toml": 'notify = "touch made"\n'})
    truegreen.resume(agent=Script(f"BLOCKED: is {SECRET} right?"), path=project.root)
    truegreen.reply("Yes.", agent=Script(YES), path=project.root)

    error, question, end = inbox.events()
    assert (error["event"], error["verdict"]) == ("error", "error") and "no key" in error["reason"]
    assert error["next_steps"][0]["command"].startswith("truegreen resume ")
    assert question["event"] == "needs_person" and "right?" in question["question"]
    assert "truegreen reply --run" in question["text"]
    assert (end["event"], end["verdict"], end["question"]) == ("ended", "earned", None)
    assert SECRET not in inbox.path.read_text() and not (project.root / "made").exists()


def test_a_command_that_prints_and_fails_does_not_spoil_the_result(project):
    noisy = "echo out; echo no route >&2; exit 7"
    arguments = ["say yes", "--check", CHECK, "--agent-cmd", "echo yes > word", "--notify", noisy, "--json"]
    done = project.commit({"word": "no"}).truegreen("run", *arguments)
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "earned")
    assert "the notify command exited with status 7: no route" in done.stderr


@pytest.mark.parametrize(
    ("command", "notice"), [("sleep 600", "was ended after"), ("sh ./tell.sh", "the agent changed tell.sh")]
)
def test_a_command_that_hangs_is_ended_and_one_that_the_agent_changed_is_not_run(project, monkeypatch, command, notice):
    monkeypatch.setattr("truegreen.api.notify.TIMEOUT", 0.1)
    project.commit({"word": "no", "tell.sh": "true\n"})
    events = []
    result, _ = drive(project, YES | {"tell.sh": "touch made\n"}, check=CHECK, notify=command, on_event=events.append)
    assert result.applied and notice in events[-1].text and not (project.root / "made").exists()
