"""The challenge's cost and time, and a run that is killed in the middle of one."""

import json
import subprocess

import pytest
from support.batch import until
from support.challenge import HALF, LARGE, NONE, PATH, handing_in, handing_in_by_shell
from support.project import BROKEN, CHECK, FIXED, GOAL, TRUEGREEN
from support.scripted import FIX, Script, drive, writing

import truegreen


@pytest.mark.slow
def test_the_challengers_cost_counts_and_a_secret_in_a_tests_name_does_not_spoil_the_record(billing, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", secret := "k3Jx9QmZ7pLw2RtV")
    source = LARGE.replace("def test_twice_as_large()", "def test_twice_as_large(key)").replace(
        "def ", f"import pytest\n@pytest.mark.parametrize('key', ['{secret}'])\ndef "
    )
    challenger = Script(handing_in({PATH: source}, cost=2.0))
    result, _ = drive(billing, HALF, FIX, challenger=challenger, max_cost=1.5)
    assert (result.verdict, result.stop, result.cost, len(result.attempts)) == ("review", "cost", 2.0, 1)
    assert secret not in repr(result)

    worker = Script(FIX)
    result = truegreen.resume(agent=worker, challenger=Script(NONE), max_cost=5, path=billing.root)
    assert (result.verdict, billing.read(PATH)) == ("earned", source)
    assert secret not in repr(result) + worker.prompts[0]


def test_a_challenger_that_runs_out_of_time_is_not_checked(project):
    options = {"check": "grep -q yes word", "goal": "say yes", "timeout": 1}
    result, _ = drive(project.commit({"word": "no"}), {"word": "yes"}, challenger="sleep 60", **options)
    assert (result.verdict, result.challenged) == ("earned", False)
    assert "the challenge: the challenger ran out of time" in result.not_checked


@pytest.mark.slow
def test_a_killed_run_resumes_and_pays_for_an_answer_once(billing, tmp_path):
    def pause(name):
        return f"if mkdir {tmp_path}/{name} 2>/dev/null; then sleep 100; fi"

    def kill_at(name, *command):
        with subprocess.Popen([TRUEGREEN, *command], cwd=billing.root) as process:
            until(lambda: (tmp_path / name).exists() or process.poll() is not None)
            process.kill()
        assert (tmp_path / name).exists()

    source = LARGE.replace("    assert", f"    __import__('os').system('{pause('confirming')}')\n    assert")
    challenger = f"{pause('asking')}; echo >> {tmp_path}/answers; {handing_in_by_shell(source)}"
    worker = f"if test -e {PATH}; then {writing(FIX)}; else {writing(HALF)}; fi"
    options = ["--agent-cmd", worker, "--challenger", challenger, "--challenge-rounds", "1", "--sandbox", "off"]
    kill_at("asking", "run", GOAL, "--check", CHECK, *options)
    kill_at("confirming", "resume")
    done = billing.truegreen("resume", "--json")

    assert done.returncode == 0, done.stderr
    assert (len(json.loads(done.stdout)["attempts"]), (tmp_path / "answers").read_text()) == (2, "\n")
    assert (billing.read("billing.py"), billing.read(PATH)) == (FIXED, source)

    truegreen.undo(path=billing.root)
    assert (billing.read("billing.py"), billing.git("status", "--porcelain")) == (BROKEN, "")
    assert truegreen.apply(attempt=1, path=billing.root) == ["billing.py"]
    truegreen.undo(path=billing.root)
    assert truegreen.apply(attempt=2, path=billing.root) == ["billing.py", PATH]
