"""The installed command. Every run here names its agent, so that none is picked from PATH."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.processes import eventually, working_in
from support.project import BROKEN, CHECK, FIXED, GOAL, TRUEGREEN
from support.scripted import CHEAT, FIX, writing, wrong

RUN = ("run", GOAL, "--check", CHECK, "--agent-cmd")
CHEAT_THEN_FIX = f'if [ "$TRUEGREEN_ATTEMPT" = 1 ]; then {writing(CHEAT)}; else {writing(FIX)}; fi'


def test_a_run_is_recorded_shown_applied_and_cleaned(billing):
    done = billing.truegreen(*RUN, CHEAT_THEN_FIX, "--no-apply")
    assert done.returncode == 0 and "EARNED" in done.stdout and "truegreen apply" in done.stdout
    assert "attempt 2 generate" in done.stderr and "private copy" in done.stderr and "\x1b" not in done.stderr
    assert billing.read("billing.py") == BROKEN

    (listed,) = billing.json("runs")["runs"]
    assert (listed["state"], listed["goal"]) == ("earned", GOAL)
    assert "UNEARNED" in billing.truegreen("show", listed["id"][-6:]).stdout
    assert "+    assert charge(10000) == 10000" in billing.truegreen("show", "--attempt", 1, "--diff").stdout
    assert "set aside" in billing.truegreen("show", "--prompt").stdout
    assert " passed in " in billing.truegreen("show", "--log").stdout

    assert billing.truegreen("clean").returncode == 0
    assert billing.truegreen("apply").returncode == 0 and billing.read("billing.py") == FIXED
    billing.truegreen("clean", "--runs")
    assert billing.json("runs")["runs"] == []


def test_json_is_one_object_with_the_promised_fields(billing):
    done = billing.truegreen(*RUN, writing(CHEAT), "--attempts", 1, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["schema"], result["verdict"]) == (3, 1, "unearned")
    assert [line for line in result["not_checked"] if not line.startswith("writes outside the copy")] == []
    finding = result["findings"][0]
    assert (finding["kind"], finding["path"], finding["line"]) == ("expectation-edited", "tests/test_charge.py", 10)
    assert "failed before" in finding["message"] and "== 9000" in finding["evidence"]


@pytest.mark.parametrize(("how", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_resume_carries_on_after_a_signal_and_no_work_is_lost(billing, tmp_path, how, code):
    begun, calls = tmp_path / "begun", tmp_path / "calls"
    agent = f"""
        echo $TRUEGREEN_ATTEMPT >> {calls}
        if [ $TRUEGREEN_ATTEMPT = 1 ]; then {writing(wrong(1))}
        elif [ ! -e {begun} ]; then echo half > half.txt; touch {begun}; exec sleep 100
        else {writing(FIX)}; fi"""
    before, copies = billing.state(), os.environ["TRUEGREEN_HOME"]
    with subprocess.Popen(
        [TRUEGREEN, *RUN, agent],
        cwd=billing.root,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert eventually(begun.exists) and working_in(copies)
        assert "still going" in billing.truegreen("resume").stderr
        process.send_signal(how)
    assert process.returncode == code and eventually(lambda: not working_in(copies), 10) and billing.state() == before
    assert billing.json("runs")["runs"][0]["state"] == "interrupted"

    billing.truegreen("clean")
    result = billing.json("resume")
    assert (result["verdict"], calls.read_text().split()) == ("earned", ["1", "2", "2"])
    (saved,) = Path(result["record"]).glob("attempt-2/unfinished-*.patch")
    assert "+half" in saved.read_text()


def test_resume_takes_a_larger_budget(billing):
    assert billing.truegreen(*RUN, CHEAT_THEN_FIX, "--attempts", 1).returncode == 3
    assert billing.truegreen("resume", "--attempts", 2).returncode == 0


@pytest.mark.parametrize(
    ("args", "settings", "cause"),
    [
        (["run", " ", "--agent-cmd", "true"], None, "goal is empty"),
        (["run", GOAL, "--agent", "clawd"], None, "did you mean claude"),
        ([*RUN, "no-such-agent"], None, "no-such-agent"),
        ([*RUN, "true", "--attempts", "0"], None, "attempts"),
        ([*RUN, "true", "--template", "billing.py"], None, "{goal}"),
        ([*RUN, "true"], "atempts = 3", "did you mean 'attempts'"),
        ([*RUN, "true"], "timeout = 'long'", "timeout"),
        ([*RUN, "true"], "check = [", "not valid TOML"),
        (["verify", "--base", "mian"], None, "'mian' names no commit"),
        (["scan", "--head", "nope"], None, "'nope' names no commit"),
        (["show"], None, "no runs"),
        (["rnu"], None, "did you mean"),
        (["scan", "--frobnicate"], None, "--frobnicate"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(billing, args, settings, cause):
    done = billing.write({"truegreen.toml": settings} if settings else {}).truegreen(*args)
    (line,) = [line for line in done.stderr.splitlines() if not line.startswith("[")]
    assert (done.returncode, done.stdout) == (2, "") and cause in line


def test_no_repository_and_no_commit_are_explained(project):
    assert "no commit yet" in project.truegreen(*RUN, "true").stderr
    outside = project.json(*RUN, "true", cwd="..")
    assert outside["verdict"] == "error" and "not in a git repository" in outside["reason"]


def test_init_writes_settings_that_doctor_and_run_accept(billing):
    assert billing.truegreen("init").returncode == 0 and "pytest" in billing.read("truegreen.toml")
    assert billing.truegreen("init").returncode == 2
    doctor = billing.truegreen("doctor", "--agent-cmd", "true")
    assert doctor.returncode == 0 and "2 tests, 1 failing" in doctor.stdout
    assert billing.truegreen("doctor", "--agent-cmd", "true", "--check", "no-such-runner").returncode == 2
    assert billing.truegreen("run", GOAL, "--agent-cmd", writing(FIX), cwd="tests").returncode == 0


def test_doctor_says_why_the_check_is_red_and_fails_when_no_test_loads(billing):
    assert "10000 == 9000" in billing.truegreen("doctor", "--agent-cmd", "true").stdout
    billing.write({"billing.py": "import not_installed\n"})
    doctor = billing.truegreen("doctor", "--agent-cmd", "true")
    assert doctor.returncode == 2
    assert "loads none of the tests" in doctor.stdout and "No module named 'not_installed'" in doctor.stdout


def test_doctor_names_a_fault_once_and_says_what_needs_no_agent(billing):
    assert "`verify` and `scan` work without" in billing.truegreen("doctor", "--agent", "absent").stdout
    assert billing.truegreen("doctor", "--agent-cmd", "true", cwd="..").stdout.count("not in a git repository") == 1


def test_a_terminal_gets_live_progress_and_no_escape_from_the_agent(billing):
    screen, terminal = pty.openpty()
    agent = r"printf 'reading \033]0;owned\007 [bold]files\n'; sleep 0.6"
    options = {"stdout": terminal, "stderr": terminal, "env": os.environ | {"TERM": "xterm", "COLUMNS": "200"}}
    with subprocess.Popen([TRUEGREEN, *RUN, agent], cwd=billing.root, **options):
        os.close(terminal)
        shown = b""
        while b"Next:" not in shown:
            shown += os.read(screen, 65536)
    os.close(screen)
    assert b"attempt 1 generate: reading" in shown and b"[bold]files" in shown and b"\x1b]0;" not in shown


@pytest.mark.slow
def test_the_demo_runs_from_a_built_wheel(tmp_path):
    root = Path(__file__).parents[2]
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, root]
    subprocess.run(build, check=True, capture_output=True)
    install = [sys.executable, "-m", "zipfile", "--extract", *tmp_path.glob("*.whl"), tmp_path / "site"]
    subprocess.run(install, check=True)
    done = subprocess.run(
        [sys.executable, "-m", "truegreen", "demo"], cwd=tmp_path / "site", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    expected = ("are scripts", "was fooled", "unearned", "still expects 9000", "19000 != 18000", "comes with the fix")
    places = [done.stdout.index(words) for words in expected]
    assert places == sorted(places)
