"""The driver of plans. The check is a shell command, since these tests are not about the judge."""

import contextlib

import pytest
from support.scripted import Script

import truegreen
from truegreen import Reply, UsageError

PLAN = "# Notes\n\nWrite in English.\n\n- [ ] Write a\n  - in one line\n- [ ] Write b\n- [ ] Write c\n"
CHECK = "test ! -e broken"
A, B, C = ({f"{name}.txt": f"{name}\n"} for name in "abc")
BLOCKED = "BLOCKED: which language?"


@pytest.fixture
def notes(project):
    project.git("config", "user.name", "dev")
    project.git("config", "user.email", "dev@example.com")
    return project.commit({"PLAN.md": PLAN})


def work(project, *steps, file="PLAN.md", **options):
    agent = Script(*steps)
    options = {"check": CHECK, "sandbox": "off", "path": project.root} | options
    return truegreen.run_plan(file, agent=agent, **options), agent.prompts


def states(result):
    return [task.state for task in result.tasks]


def ticked(*names):
    text = PLAN
    for name in names:
        text = text.replace(f"[ ] Write {name}", f"[x] Write {name}")
    return text


def interrupt(task):
    raise KeyboardInterrupt


def test_tasks_are_applied_and_ticked_in_turn_and_undone_together(notes):
    def edits_meanwhile(task):
        notes.write({"PLAN.md": f"{PLAN}- [ ] Remove a\n"})  # an editor's buffer from before the first tick
        return B

    events = []
    ticks_all = A | {"PLAN.md": PLAN.replace("[ ]", "[x]")}
    result, prompts = work(notes, ticks_all, edits_meanwhile, C, {"a.txt": None}, on_event=events.append)
    assert (result.exit_code, states(result), result.whole) == (0, ["unproven"] * 4, None)
    assert notes.read("PLAN.md") == ticked(*"abc") + "- [x] Remove a\n"
    assert "Write a\n- in one line" in prompts[0]
    assert "Write in English." in prompts[1]
    assert "Done already:\n- Write a\n\nNot yet due:\n- Write c" in prompts[1]
    assert [event.text for event in events].count("running the check on the base") == 1
    with pytest.raises(UsageError, match="no open task"):
        work(notes)
    assert truegreen.undo(path=notes.root) == ["PLAN.md", "a.txt", "b.txt", "c.txt"]
    assert (notes.git("status", "--porcelain"), notes.read("PLAN.md")) == ("M PLAN.md", f"{PLAN}- [ ] Remove a\n")


def test_a_branch_gets_one_commit_for_each_task_across_interruptions(notes):
    def second_run(task):
        with pytest.raises(UsageError, match="already running"):
            work(notes, branch="night")
        return A

    with pytest.raises(KeyboardInterrupt):
        work(notes, second_run, interrupt, branch="night")
    with pytest.raises(KeyboardInterrupt):
        truegreen.resume(agent=Script(B, interrupt), path=notes.root)
    notes.git("switch", "-q", "night")
    notes.commit({"mine.txt": "mine\n"}).git("switch", "-q", "main")
    result, _ = work(notes, C, branch="night")
    assert result.exit_code == 0
    assert notes.git("log", "--format=%s", "main..night").split("\n") == ["Write c", "A commit", "Write b", "Write a"]
    assert [notes.git("show", f"{task.commit}:PLAN.md").count("[x]") for task in result.tasks] == [1, 2, 3]
    assert (notes.git("status", "--porcelain"), notes.read("PLAN.md")) == ("", PLAN)
    with pytest.raises(UsageError, match="no open task"):
        work(notes, branch="night")
    with pytest.raises(UsageError, match="git branch -D night"):
        truegreen.undo(result.id)


@pytest.mark.parametrize("branch", [None, "night"])
def test_a_kill_just_after_a_delivery_delivers_nothing_twice(notes, monkeypatch, branch):
    with monkeypatch.context() as patch:
        patch.setattr("truegreen.api.plan_driver.state_after", interrupt)
        with pytest.raises(KeyboardInterrupt):
            work(notes, A, branch=branch)
    result, prompts = work(notes, B, C, branch=branch)
    assert (result.exit_code, len(prompts), result.files) == (0, 2, ("a.txt", "b.txt", "c.txt"))
    assert notes.git("rev-list", "--count", branch or "main") == ("4" if branch else "1")


def test_a_plan_can_be_resumed_before_its_first_run_and_undone_before_it_records_a_task(notes, monkeypatch):
    @contextlib.contextmanager
    def interrupted_at(name):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(f"truegreen.api.{name}", lambda *args: interrupt(None))
            yield

    def second_task(task):
        monkeypatch.setattr("truegreen.api.plan_driver.state_after", interrupt)
        return {"a.txt": "a\nb\n"}

    before = notes.state()
    with interrupted_at("plan_driver.new_id"):
        work(notes)
    with pytest.raises(KeyboardInterrupt):
        truegreen.resume(agent=Script(A, second_task), path=notes.root)
    assert (notes.read("a.txt"), notes.read("PLAN.md")) == ("a\nb\n", ticked("a"))

    with interrupted_at("plan_undo.untick"):  # the second task's files are back
        truegreen.undo(path=notes.root)
    monkeypatch.setattr("truegreen.api.plan_undo.untick", lambda *args: args[2] == first and interrupt(None))
    first = notes.json("show")["tasks"][0]["key"]
    with pytest.raises(KeyboardInterrupt):  # and the first task's, but its box is still ticked
        truegreen.undo(path=notes.root)
    with pytest.raises(UsageError, match="undoing has not finished"):
        truegreen.resume(agent=Script(), path=notes.root)
    assert notes.truegreen("undo").returncode == 0 and notes.state() == before


def test_a_task_that_stops_ends_the_plan_unless_it_is_parked(notes, tmp_path):
    (file := tmp_path / "outside.md").write_text(PLAN)
    result, _ = work(notes, A, BLOCKED, file=file)
    assert (result.verdict, states(result)) == ("review", ["unproven", "blocked", "open"])
    result, _ = work(notes, {"broken": ""}, C, file=file, keep_going=True, attempts=1)
    assert (result.verdict, states(result)) == ("red", ["unproven", "parked", "unproven"])
    assert (file.read_text(), (notes.root / "broken").exists()) == (ticked("a", "c"), False)
    result = truegreen.resume(result.id, attempts=2, agent=Script(B | {"broken": None}))
    assert (result.exit_code, file.read_text()) == (0, ticked(*"abc"))


def test_a_task_with_no_change_is_ticked_only_with_a_reason(notes):
    result, prompts = work(notes, "UNCHANGED: a is there already", "Done.", "Done.")
    assert (result.verdict, states(result)) == ("review", ["unproven", "review", "open"])
    assert "nothing was changed; do the task" in prompts[2]
    assert notes.read("PLAN.md") == ticked("a")


def test_budgets_hold_for_a_task_and_for_the_plan(notes):
    def paid(name):
        return lambda task: ((task.folder / name).write_text("x"), Reply(cost=2))[1]

    result, _ = work(notes, paid("a"), paid("b"), max_cost=3)
    assert (result.stop, result.cost, states(result)) == ("cost", 4, ["unproven", "unproven", "open"])
    result, prompts = work(notes, paid("broken"), task_cost=1)
    assert (result.stop, result.cost, states(result)[2], len(prompts)) == ("cost", 6, "red", 1)


def test_the_plans_own_check_is_used_and_must_be_green_at_the_end(project):
    plan = "## Validation Commands\n\n- `test -e c.txt`\n\n### Task 1: Write a\n\n- [ ] one line\n"
    result, prompts = work(project.commit({"PLAN.md": plan}), A, C, check=None)
    assert (result.exit_code, states(result), result.whole.state) == (0, ["unproven"], "earned")
    assert "every\ntest is now due" in prompts[1]
    assert project.read("c.txt") == "c\n"


def test_the_command_lists_the_tasks_and_refuses_mixed_options(notes):
    assert "  2. [ ] Write b\n" in notes.truegreen("run", "--plan", "PLAN.md", "--dry-run").stdout
    assert "goes with --plan" in notes.truegreen("run", "a goal", "--dry-run").stderr
    result = notes.json("run", "--plan", "PLAN.md", "--check", CHECK, "--agent-cmd", "echo BLOCKED: why")
    assert (result["verdict"], result["tasks"][0]["state"]) == ("review", "blocked")


@pytest.mark.parametrize("branch", [None, "night"])
def test_an_answer_puts_a_parked_task_on_top_of_the_later_ones(notes, branch):
    def blocked(files):
        return lambda task: (Script(files).work(task), BLOCKED)[1]

    def finishes(task):
        assert [(task.folder / f"{name}.txt").exists() for name in "abc"] == [True] * 3
        return {"b.txt": "in English\n"}

    check = "test ! -e a.txt -o ! -e c.txt -o -e both"  # a passes alone, and not together with c
    result, _ = work(notes, blocked(A), blocked(B), C, keep_going=True, branch=branch, check=check)
    assert (result.verdict, states(result)) == ("review", ["parked", "parked", "unproven"])
    result = truegreen.accept(result.id, agent=Script({"both": ""}))
    assert states(result) == ["unproven", "parked", "unproven"]  # the agent has changed what was accepted
    agent = Script(finishes)
    result = truegreen.reply("English.", result.id, agent=agent)
    assert (result.exit_code, sorted(result.files)) == (0, ["a.txt", "b.txt", "both", "c.txt"])
    assert "English." in agent.prompts[0]
    assert (notes.git("show", "night:PLAN.md") if branch else notes.read("PLAN.md")).count("[x]") == 3
