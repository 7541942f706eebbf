"""A second agent takes over while the first has a usage limit."""

import time

import pytest
from support.project import FIXED
from support.scripted import FIX, Script, drive, writing, wrong

import truegreen
from truegreen import Reply
from truegreen.agents import Failure, usage_limits
from truegreen.agents.usage_limits import Failover, Limits, LimitTooLong
from truegreen.judge.agent_choice import GivenAgents, second_agents_for
from truegreen.settings import Settings

QUICK = "grep -q '100 \\* 100' billing.py"


def limit(seconds):
    return Failure("limit", "usage limit", retry_at=time.time() + seconds)


def named(name, *steps):
    agent = Script(*steps)
    agent.name = name
    return agent


@pytest.fixture
def clock(monkeypatch):
    """A list of the waits, which move the time on at once."""
    waits, start = [], time.time()
    monkeypatch.setattr(usage_limits.time, "time", lambda: start + sum(waits))
    monkeypatch.setattr(usage_limits.time, "sleep", waits.append)
    return waits


def after(failover, failure, seconds_left=10**6):
    """The name of the agent that is called after a call that ended with this failure."""
    failover.choose()
    failover.retries(failure, worked=False, seconds_left=seconds_left, say=lambda text: None)
    return failover.choose().name


def test_the_first_agent_comes_back_and_two_limits_wait_for_the_earlier(clock, tmp_path):
    def pair():
        return Failover(named("first"), named("second"), Limits(tmp_path / "limits.json"))

    assert (after(pair(), limit(500)), clock) == ("second", [])
    assert (after(pair(), limit(100)), clock) == ("second", [pytest.approx(101)])
    assert (after(pair(), limit(1000)), sum(clock)) == ("first", pytest.approx(501))
    with pytest.raises(LimitTooLong):
        after(pair(), limit(2000), seconds_left=60)


def test_a_fallback_that_cannot_work_leaves_the_run_waiting_as_without_one(clock):
    failover = Failover(named("first"), named("second"))
    assert after(failover, limit(500)) == "second"
    assert (after(failover, Failure("login", "no key")), clock) == ("first", [pytest.approx(501)])
    assert after(failover, limit(500)) == "first"


def test_the_fallback_gets_the_work_so_far_and_challenges_in_the_first_agents_place(billing):
    def begin(task):
        (task.folder / "half.py").write_text("HALF = 1\n")
        return Reply(failure=limit(10**5))

    first = named("first", begin)
    second = named("second", lambda task: (task.folder / "half.py").exists() and wrong(1), FIX, "CHALLENGE: none")
    options = {"agent": first, "challenger": first, "path": billing.root}
    result = truegreen.run("Take 10% off.", check=QUICK, fallback=second, attempts=1, **options)
    assert (result.verdict, result.attempts[0].agents) == ("red", ("first", "second"))

    with pytest.raises(truegreen.UsageError, match="had a Python fallback"):
        truegreen.resume(attempts=2, **options)
    result = truegreen.resume(attempts=2, fallback=second, **options)
    assert (result.verdict, result.challenged, result.attempts[1].agents) == ("earned", True, ("second",))
    assert (billing.read("half.py"), billing.read("billing.py"), len(first.prompts)) == ("HALF = 1\n", FIXED, 1)
    assert "Attempt 1 (first, then second; " in billing.truegreen("show").stdout


def test_a_command_reports_its_limit_on_standard_error(billing):
    limited = "echo 'Error: usage limit reached, try again in 5h' >&2; exit 1"
    done = billing.truegreen(
        "run", "Take 10% off.", "--check", QUICK, "--agent-cmd", limited, "--fallback", writing(FIX)
    )
    assert done.returncode == 0 and "the fallback command takes over" in done.stderr


def test_the_fallback_is_checked_before_any_work(billing):
    for wrong_one, error in (("clade", "did you mean claude"), ("no-such-program --yes", "no program")):
        with pytest.raises(truegreen.UsageError, match=f"the fallback cannot be used.*{error}"):
            drive(billing, lambda task: pytest.fail("the agent was called"), check=QUICK, fallback=wrong_one)


def test_the_fallback_gets_neither_the_model_nor_the_arguments(tmp_path, monkeypatch):
    (tmp_path / "codex").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    settings = Settings(model="opus", agent_args=("--verbose",), fallback="codex")
    fallback = second_agents_for(settings, GivenAgents(), Script()).fallback
    assert (fallback.name, fallback.model, fallback.args) == ("codex", None, ())
