"""The views of a plan: while it runs, when it has stopped, and when it is done."""

import json
import shlex

import pytest
from support.scripted import Script, writing

import truegreen
from truegreen import Reply
from truegreen.agents import Failure
from truegreen.cli.boundary import _dispatch

TITLE = "Write <script>b</script> for @everyone"
SECRET = "9f8a7Qw6e5r4t3Zy2u1i0pLk"
PLAN = f"- [x] Start\n- [ ] Write a with {SECRET}\n- [ ] {TITLE}\n- [ ] Write c\n"


@pytest.fixture
def command(project, monkeypatch, capsys):
    """Runs a command in this process, and returns what it printed."""
    monkeypatch.setenv("SHOP_API_KEY", SECRET)
    monkeypatch.chdir(project.commit({"PLAN.md": PLAN}).root)
    project.git("config", "user.name", "dev")
    project.git("config", "user.email", "dev@example.com")

    def run(*words):
        _dispatch(list(words))
        return capsys.readouterr()

    return run


def test_a_plan_is_shown_task_by_task_from_start_to_end(project, command, tmp_path):
    meanwhile, events = [], tmp_path / "events"

    def looks(task):
        meanwhile.extend([command("show").out, command("report", "-o", "-").out, command("show", "--json").out])
        return "BLOCKED: which <b>language</b>?"

    first, second = (
        Script(Reply(failure=Failure("limit", "later", 4e9))),
        Script({"a.txt": "a\n"}, looks, {"c.txt": "c\n"}),
    )
    first.name = "first"
    options = {"check": "true", "sandbox": "off", "branch": "night", "notify": f"cat >> {shlex.quote(str(events))}"}
    result = truegreen.run_plan("PLAN.md", agent=first, fallback=second, keep_going=True, **options)
    assert "RUNNING  2 of 4 tasks finished" in meanwhile[0] and f"3  running   {TITLE}" in meanwhile[0]
    assert "<h1>running</h1>" in meanwhile[1] and json.loads(meanwhile[2])["tasks"][3]["state"] == "open"

    shown, page = command("show").out, command("report", "-o", "-").out
    assert f"3  parked    {TITLE}" in shown and "by script" in shown and "On the branch night: " in shown
    assert f"truegreen reply --run {result.tasks[2].run[-6:]}" in shown
    assert "Attempt 1" in command("show", result.tasks[2].run).out
    assert "&lt;script&gt;b" in page and "<script" not in page and "<b>language" not in page
    described = command("report", "--format", "markdown").out
    assert "- [ ] Task 3: Write `<script>b</script>` for `@everyone`: **parked**" in described
    assert "## Task 4: Write c" in described and "`c.txt` (+1 -0)" in described
    listed = command("runs").out
    assert len(listed.splitlines()) == 5 and "3 of 4 tasks finished" in listed
    assert command("report", "--list").out.split()[:3] == [result.id, "plan", "review"]

    truegreen.reply("English.", agent=first, fallback=Script({"b.txt": "b\n"}))
    assert command("show", "--diff").out.count("diff --git") == 3 and len(first.prompts) == 1
    asked, ended = map(json.loads, events.read_text().splitlines())
    assert (asked["event"], asked["kind"], ended["event"]) == ("needs_person", "plan", "ended")
    assert SECRET not in "".join([shown, page, described, listed, events.read_text()])


def test_progress_and_the_summary_name_each_task_and_a_command_that_goes_on(command):
    agent = f"{writing({'a.txt': 'a'})}; echo 'BLOCKED: why?'"
    printed = command("run", "--plan", "PLAN.md", "--check", "true", "--sandbox", "off", "--agent-cmd", agent)
    assert "task 2/4 attempt 1 generate" in printed.err and "[1 done, 1 running, 2 open]" in printed.err
    assert "2  blocked  Write a" in printed.out and "4  open     Write c" in printed.out
    assert "truegreen accept" in printed.out


def test_a_question_does_not_use_up_the_request_for_a_change(project, command):
    truegreen.run_plan("PLAN.md", agent=Script("BLOCKED: why?"), check="true", sandbox="off")
    assert "proof-wanted" not in command("report", "-o", "-").out
    result = truegreen.reply("Because.", agent=Script("Fine.", {"a.txt": "a"}, "BLOCKED: which language?"))
    assert [task.state for task in result.tasks] == ["done", "unproven", "blocked", "open"]


def test_the_command_for_a_larger_budget_lets_the_plan_go_on(project, command):
    def costly(task):
        (task.folder / "a.txt").write_text(f"{task.attempt}\n")
        return Reply("UNFINISHED: more", cost=2)

    options = {"check": "true", "sandbox": "off", "task_cost": 1}
    result = truegreen.run_plan("PLAN.md", agent=costly, max_cost=5, **options)
    assert result.next_steps[-1].command.endswith("--task-cost 4.00")
    result = truegreen.resume(agent=costly, task_cost=50)
    assert (result.cost, result.next_steps[0].command[-16:]) == (6, "--max-cost 11.00")
