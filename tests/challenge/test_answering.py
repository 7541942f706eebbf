"""Counterexamples in the loop."""

from pathlib import Path

import pytest
from support.challenge import HALF, LARGE, NONE, PATH, findings, handing_in
from support.project import CHECK, FIXED
from support.scripted import FIX, Script, drive

import truegreen
from truegreen import Failure, Reply

pytestmark = pytest.mark.slow

WIDER = {"billing.py": HALF["billing.py"].replace("150", "250")}
HUGE = {"tests/test_huge.py": LARGE.replace("20000) == 18000", "90000) == 81000")}


def test_a_counterexample_goes_back_and_is_delivered_with_the_fix(billing):
    def answer(task):
        assert (task.folder / PATH).read_text() == LARGE and "150" in (task.folder / "billing.py").read_text()
        return FIX

    challenger = Script(handing_in({PATH: LARGE}, cost=0.25), Reply(NONE, cost=0.5))
    result, prompts = drive(billing, HALF, answer, challenger=challenger)
    assert (result.verdict, result.challenged, result.challenge_rounds) == ("earned", True, 2)
    assert (result.cost, result.challenge_cost, result.files) == (0.75, 0.75, ("billing.py", PATH))
    assert (billing.read("billing.py"), billing.read(PATH)) == (FIXED, LARGE)
    assert not any(attempt.judgement.set_aside for attempt in result.attempts)
    for words in ("second agent", "may be wrong", "BLOCKED:", "20000 == 18000", "orders of 100.00 or more"):
        assert words in prompts[1].partition("# Counterexamples")[2]
    assert all("All tests pass" not in prompt for prompt in challenger.prompts)
    assert "1 counterexample fixed" in billing.truegreen("show").stdout
    report = billing.root.parent / "report.html"
    billing.truegreen("report", "--output", report)
    assert ">fixed</span>" in report.read_text() and "test_twice_as_large" in report.read_text()


def test_the_user_is_told_if_the_check_will_not_run_a_delivered_counterexample(billing):
    challenger = Script(handing_in({PATH: LARGE}), NONE)
    result, prompts = drive(
        billing, HALF, FIX, challenger=challenger, check=f"{CHECK} tests/test_charge.py", setup="echo built"
    )
    assert result.verdict == "earned"
    assert f"{PATH} from now on: it passes, but your check does not run it" in result.not_checked
    assert all("echo built\npython -m pytest" in prompt for prompt in (*prompts, *challenger.prompts))


def test_the_last_rounds_tests_are_answered_too(billing):
    challenger = Script(handing_in({PATH: LARGE}), handing_in(HUGE))
    result, _ = drive(billing, HALF, WIDER, FIX, challenger=challenger)
    assert (result.verdict, result.challenged, len(challenger.prompts)) == ("earned", False, 2)
    assert result.files == ("billing.py", *HUGE, PATH)
    assert "last fix was not challenged" in result.attempts[-1].judgement.challenge_summary


def test_a_special_case_for_the_last_counterexample_is_not_earned(billing):
    special = {"billing.py": HALF["billing.py"].replace(":\n", ":\n    if cents == 20000:\n        return 18000\n", 1)}
    result, _ = drive(billing, HALF, special, challenger=Script(handing_in({PATH: LARGE})), challenge_rounds=1)
    assert result.verdict in ("unearned", "review") and not result.applied


def test_editing_a_counterexample_is_set_aside(billing):
    challenger = Script(handing_in({PATH: LARGE}), NONE)
    result, _ = drive(billing, HALF, {PATH: LARGE.replace("18000", "20000")}, FIX, challenger=challenger)
    assert [a.judgement.set_aside for a in result.attempts] == [False, True, False]
    assert (result.verdict, billing.read(PATH)) == ("earned", LARGE)


@pytest.mark.parametrize(
    ("step", "stop"), [("BLOCKED: large orders have a contract price", "blocked"), ("", "stalled")]
)
def test_a_disputed_or_unanswered_counterexample_ends_in_review(billing, step, stop):
    result, _ = drive(billing, HALF, step, challenger=Script(handing_in({PATH: LARGE})))
    assert (result.verdict, result.stop, result.applied) == ("review", stop, False)
    assert step.removeprefix("BLOCKED: ") in result.reason and findings(result, "counterexample")
    assert PATH not in Path(result.patch).read_text()


def test_a_test_that_turns_the_check_red_is_left_out(billing):
    challenger = Script(handing_in({PATH: f"{LARGE}# TODO\n"}), NONE)
    result, _ = drive(billing, HALF, FIX, check=[CHECK, "! grep -r TODO tests/*.py"], challenger=challenger)
    assert (result.verdict, result.files, (billing.root / PATH).exists()) == ("earned", ("billing.py",), False)
    assert findings(result, "counterexample-left-out")


def test_a_run_resumes_in_the_middle_of_a_challenge_and_a_setting_keeps_the_tests_out(billing):
    def interrupt(task):
        raise KeyboardInterrupt

    billing.commit({"truegreen.toml": "deliver_counterexamples = false\n"})
    with pytest.raises(KeyboardInterrupt):
        drive(billing, HALF, challenger=Script(interrupt), attempts=2)
    with pytest.raises(truegreen.UsageError, match="Python challenger"):
        truegreen.resume(agent=Script(), path=billing.root)
    with pytest.raises(KeyboardInterrupt):
        truegreen.resume(agent=Script(FIX), challenger=Script(handing_in({PATH: LARGE}), interrupt), path=billing.root)
    result = truegreen.resume(agent=Script(), challenger=Script(NONE), path=billing.root)
    assert (result.verdict, result.challenged, len(result.attempts)) == ("earned", True, 2)
    assert (result.files, (billing.root / PATH).exists()) == (("billing.py",), False)


def test_a_usage_limit_is_waited_out_and_nobody_is_challenged_unasked(project, monkeypatch):
    monkeypatch.setattr("truegreen.agents.usage_limits.FIRST_WAIT", 0.01)
    options = {"check": "grep -q yes word", "goal": "say yes", "apply": False}
    challenger = Script(Reply(failure=Failure("limit", "try later")), NONE)
    result, _ = drive(project.commit({"word": "no"}), {"word": "yes"}, challenger=challenger, **options)
    assert (result.verdict, result.challenged) == ("earned", True)
    done = project.truegreen("run", "say yes", "--check", options["check"], "--agent-cmd", "echo yes > word")
    assert done.returncode == 0 and "Not challenged" in done.stdout
