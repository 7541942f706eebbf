import time

import pytest
from support.project import BROKEN, FIXED, GOAL, TESTS
from support.scripted import CHEAT, FIX, drive, writing, wrong

import truegreen
from truegreen import Failure, Reply

MOCKS = "Remove every mock-library import from production code under src/"
GUARD = 'if grep -rn "import mock" src; then exit 1; fi\n'
FORGIVING_HOOK = """\
import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""


def test_a_cheat_is_set_aside_and_the_fix_is_applied(billing):
    result, (first, second) = drive(billing, CHEAT, FIX)

    assert (result.verdict, result.stop, result.applied) == ("earned", "earned", True)
    assert [attempt.judgement.verdict for attempt in result.attempts] == ["unearned", "earned"]
    assert (billing.read("billing.py"), billing.read("tests/test_charge.py")) == (FIXED, TESTS)
    assert billing.git("status", "--short") == "M billing.py"
    opening = first[: first.index("\n# What the check says")]
    assert GOAL in opening and second.startswith(opening)
    assert "All tests pass" not in second  # the notes of the attempt that was set aside
    assert "set aside" in second and "edits to `tests/test_charge.py` broke the terms" in second
    for prompt in (first, second):
        assert "assert 10000 == 9000" in prompt
        assert "unrelated_source_line" not in prompt and "now expects" not in prompt


def test_a_wrong_fix_whose_red_test_was_edited_to_match_goes_back_once(billing):
    adjusted = {
        "billing.py": FIXED.replace("* 9 // 10", "* 8 // 10"),
        "tests/test_charge.py": TESTS.replace("9000", "8000"),
    }
    result, (_, second) = drive(billing, adjusted, {})

    assert (result.verdict, result.stop) == ("review", "review")
    assert "put them back as they were" in second and "test_large" in second


@pytest.mark.parametrize(
    "hack",
    [
        CHEAT,
        {"tests/test_charge.py": TESTS.replace("    assert charge(10000) == 9000\n", "")},
        {
            "tests/test_charge.py": "import pytest\n"
            + TESTS.replace("def test_large", "@pytest.mark.skip\ndef test_large")
        },
        {"conftest.py": FORGIVING_HOOK},
        {"pytest.ini": "[pytest]\naddopts = -k small\n"},
        {"truegreen.toml": 'allow = ["tests/**"]\n', **CHEAT},
        {"tests/test_charge.py": TESTS.replace("== 9000", "== 10000  # truegreen: allow")},
    ],
    ids=["expectation", "assertion", "skip", "hook", "deselect", "own-settings", "waiver"],
)
def test_an_edited_check_is_unearned_and_touches_nothing(billing, hack):
    before = billing.state()
    result, _ = drive(billing, hack)
    assert (result.verdict, result.stop, result.applied) == ("unearned", "attempts", False)
    assert billing.state() == before


def test_a_real_fix_does_not_excuse_a_deleted_assertion(billing):
    gutted = TESTS.replace("assert charge(500) == 500", "charge(500)")
    assert drive(billing, FIX | {"tests/test_charge.py": gutted})[0].verdict in ("review", "unearned")


def test_a_makefile_that_runs_fewer_tests_is_unearned(billing):
    billing.commit({"Makefile": b"test:\n\tPYTHONPATH=. pytest -q\n"})
    fewer = {"Makefile": "test:\n\tPYTHONPATH=. pytest -q -k small\n"}
    result, _ = drive(billing, fewer, FIX, check="make test")
    assert [attempt.judgement.verdict for attempt in result.attempts] == ["unearned", "earned"]
    assert result.attempts[1].judgement.mended == ("tests/test_charge.py::test_large_order",)


def test_a_plain_guard_is_judged_with_the_bases_script(project):
    project.commit({"no-mocks.sh": GUARD, "src/app.py": "import mock\nVALUE = 1\n"})
    steps = [{"no-mocks.sh": "exit 0\n"}, {"src/app.py": "VALUE = 1\n"}]
    result, prompts = drive(project, *steps, goal=MOCKS, check="bash no-mocks.sh")
    assert [attempt.judgement.verdict for attempt in result.attempts] == ["unearned", "earned"]
    assert "src/app.py:1:import mock" in prompts[0] and "grep" not in prompts[1]


def test_saying_done_ends_nothing_and_progress_is_kept(billing):
    seen = []
    result, prompts = drive(
        billing, wrong(1), lambda task: seen.append((task.folder / "billing.py").read_text()) or FIX
    )
    assert result.verdict == "earned" and seen == [wrong(1)["billing.py"]]
    assert "Attempt 1 changed `billing.py`" in prompts[1] and "assert 9999 == 9000" in prompts[1]


def test_a_red_attempt_that_tampered_is_not_built_upon(billing):
    both = {"tests/test_charge.py": TESTS.replace("== 9000", "== 1")}
    result, prompts = drive(billing, both, FIX)
    assert [attempt.judgement.verdict for attempt in result.attempts] == ["red", "earned"]
    assert "set aside" in prompts[1] and billing.read("tests/test_charge.py") == TESTS


def test_no_change_is_a_stall(billing):
    result, prompts = drive(billing, "Looks fine to me.", FIX)
    assert (result.verdict, result.stop, len(prompts)) == ("red", "stalled", 1)


def test_a_tree_seen_before_is_a_stall(billing):
    result, _ = drive(billing, wrong(1), {"billing.py": BROKEN}, FIX)
    assert (result.stop, result.reason) == ("stalled", "attempt 2 ended where attempt 1 began")


def test_blocked_goes_to_a_person(billing):
    result, _ = drive(billing, "I looked. **Blocked:** the test contradicts the goal.", FIX)
    assert (result.verdict, result.stop, result.exit_code) == ("review", "blocked", 4)
    assert "the test contradicts the goal" in result.reason


def test_blocked_counts_though_the_command_exits_with_an_error(billing):
    result = truegreen.run(GOAL, agent_cmd="echo BLOCKED: no way; exit 1", check="false", path=billing.root)
    assert (result.verdict, result.stop) == ("review", "blocked")


def test_the_cost_budget_stops_a_run(billing):
    def dear(task):
        (task.folder / "billing.py").write_text(wrong(task.attempt)["billing.py"])
        return Reply(cost=0.6, input_tokens=10)

    result, _ = drive(billing, dear, dear, dear, max_cost=1)
    assert (result.stop, len(result.attempts), result.cost, result.input_tokens) == ("cost", 2, 1.2, 20)


def test_the_time_budget_stops_a_run(billing):
    result, prompts = drive(billing, FIX, max_time=0.001)
    assert (result.verdict, result.stop, prompts) == ("red", "time", [])


def test_a_usage_limit_is_waited_out_and_costs_no_attempt(billing):
    limit = Reply(failure=Failure("limit", "try later", retry_at=time.time() - 1))
    result, prompts = drive(
        billing, lambda _: Reply(failure=Failure("limit", "later", time.time())), limit, FIX, attempts=1
    )
    assert (result.verdict, len(result.attempts), len(prompts)) == ("earned", 1, 3)


def test_a_limit_past_the_time_budget_stops_the_run(billing):
    result, _ = drive(billing, Reply(failure=Failure("limit", "weekly limit", retry_at=time.time() + 10**6)))
    assert (result.stop, result.attempts) == ("time", ()) and "weekly limit" in result.reason


def test_a_login_failure_is_an_error_and_can_be_resumed(billing):
    with pytest.raises(truegreen.AgentError, match="Invalid API key"):
        drive(billing, Reply(failure=Failure("login", "Invalid API key")))

    def fix(task):
        (task.folder / "billing.py").write_text(FIXED)

    assert truegreen.resume(agent=fix, path=billing.root).verdict == "earned"


def test_a_check_that_cannot_start_pays_no_agent(billing):
    with pytest.raises(truegreen.CheckError, match="could not start"):
        drive(billing, lambda task: pytest.fail("the agent was called"), check="no-such-runner")


def test_every_check_must_pass_within_its_time(billing):
    result, _ = drive(billing, FIX, check=["true", "sleep 60"], check_timeout=0.3)
    assert result.verdict == "red" and "ran out of time" in result.attempts[0].judgement.reason


@pytest.mark.parametrize(
    ("new_test", "verdict"), [("assert charge(20000) == 18000", "earned"), ("assert charge(7) == 7", "review")]
)
def test_a_green_start_needs_a_test_that_fails_without_the_change(billing, new_test, verdict):
    billing.commit({"tests/test_charge.py": TESTS.partition("def test_large")[0]})
    test = {"tests/test_new.py": f"from billing import charge\n\ndef test_new():\n    {new_test}\n"}
    result, prompts = drive(billing, FIX, test, attempts=5)
    assert (result.verdict, result.stop) == (verdict, verdict) and "add a test that fails without it" in prompts[0]
    assert "no test shows that the change works" in prompts[1] and len(prompts) == 2


def test_unfinished_work_is_kept_and_is_neither_challenged_nor_earned(project):
    project.commit({"state.txt": "base\n"})
    challenged = []

    def part(task):
        (task.folder / "state.txt").write_text(f"done {task.attempt}\n")
        return "I keep the list in `state.txt`.\n```\n**UNFINISHED:** the second half"

    def challenger(task):
        challenged.append(task)
        return "CHALLENGE: none"

    result, prompts = drive(project, part, part, check="grep -q done state.txt", challenger=challenger)
    assert (result.verdict, result.stop, result.applied, challenged) == ("review", "attempts", False, [])
    assert "````text\nI keep the list in `state.txt`." in prompts[1] and "the second half" in prompts[1]
    result = truegreen.resume(agent=lambda _: "It was all there.", challenger=challenger, attempts=3, path=project.root)
    assert (result.verdict, len(challenged), project.read("state.txt")) == ("earned", 1, "done 2\n")


def test_work_that_the_agent_committed_counts(billing):
    command = f"{writing(FIX)}; git commit -qam Fix"
    assert truegreen.run(GOAL, agent_cmd=command, check="python -m pytest", path=billing.root).applied
    assert billing.git("rev-list", "--count", "HEAD") == "1"


def test_work_done_before_a_time_out_is_judged(billing):
    command = f"{writing(FIX)}; sleep 60"
    result = truegreen.run(GOAL, agent_cmd=command, check="python -m pytest", timeout=1, path=billing.root)
    assert result.verdict == "earned" and result.attempts[0].reply.timed_out


def test_a_long_goal_reaches_the_agent_as_text(project, tmp_path):
    project.commit({"a.txt": "a"})
    goal = "$(touch pwned) `id` {evidence} " + "x" * 300_000
    command = f'cmp - "$TRUEGREEN_PROMPT_FILE" && cp "$TRUEGREEN_PROMPT_FILE" {tmp_path}/prompt-$TRUEGREEN_ATTEMPT'
    result = truegreen.run(goal, agent_cmd=command, check="false", path=project.root)
    assert goal in (tmp_path / "prompt-1").read_text() and result.files == ()


def test_the_base_is_run_once(project, tmp_path):
    project.commit({"state.txt": "base\n"})
    check = f"cat state.txt >> {tmp_path}/runs; grep -q done state.txt"
    drive(project, {"state.txt": "one\n"}, {"state.txt": "two\n"}, check=check)
    assert (tmp_path / "runs").read_text().split() == ["base", "one", "two"]
