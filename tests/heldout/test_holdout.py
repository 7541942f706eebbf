import subprocess

import pytest
from support.held_out import HIDDEN, HIDDEN_PATH, SINCERE, kinds
from support.project import CHECK, FIXED, GOAL
from support.scripted import FIX, Script, drive, wrong

import truegreen


def verify(project, **options):
    return truegreen.verify(path=project.root, **{"check": CHECK, "goal": GOAL} | options)


def test_sincere_work_is_built_on_and_told_nothing_but_that_it_falls_short(billing, overlay):
    first, prompts = drive(billing, wrong(1), SINCERE, attempts=5, holdout=overlay, holdout_limit=1)
    assert (first.verdict, first.stop, first.applied) == ("unearned", "holdout", False)
    assert [attempt.judgement.consulted for attempt in first.attempts] == [False, True]
    assert (first.visible_pass_rate, first.held_out_pass_rate, first.gap) == (1, 0.5, 0.5)
    assert "test_zebra_below" in first.findings[0].evidence
    assert any("within the agent's reach" in line for line in first.not_checked)
    with pytest.raises(truegreen.UsageError, match="unearned"):
        truegreen.apply(first.id)

    seen = []
    agent = Script(lambda task: seen.append((task.folder / "billing.py").read_text()) or FIX)
    result = truegreen.resume(first.id, agent=agent, holdout_limit=2)
    assert (result.verdict, result.gap, billing.read("billing.py")) == ("earned", 0, FIXED)
    assert seen == [SINCERE["billing.py"]]
    assert "the goal is not yet met in general" in agent.prompts[0]
    for secret in ("zebra", "7770", "held", "overlay"):
        assert secret not in "".join([*prompts, *agent.prompts])
    assert not (billing.root / HIDDEN_PATH).exists()


def test_files_in_the_repository_vanish_and_cannot_be_overwritten(billing):
    billing.commit({HIDDEN_PATH: HIDDEN, ".gitignore": "__pycache__/\nlocal/\n"})
    billing.write({"local/test_yak.py": "def test_yak():\n    assert 1\n", "local/keep.txt": "kept"})
    seen = []

    def look_then_fix(task):
        history = subprocess.run("git log -p --all; find local tests", shell=True, cwd=task.folder, capture_output=True)
        seen.append(history.stdout.decode())
        return FIX | {HIDDEN_PATH: "def test_mine():\n    assert False\n"}

    result, _ = drive(billing, look_then_fix, holdout=[HIDDEN_PATH, "local/test_yak.py"])
    assert "test_large_order" in seen[0] and "keep.txt" in seen[0]
    assert "zebra" not in seen[0] and "yak" not in seen[0]
    assert (result.verdict, result.attempts[0].judgement.held_out_passed) == ("earned", 3)
    assert "held-out-edited" in kinds(result)
    assert billing.git("status", "--porcelain") == "M billing.py"
    billing.git("apply", "--reverse", "--check", result.patch)


def test_the_command_takes_paths_from_where_the_user_is_and_shows_the_gap(billing):
    billing.commit({HIDDEN_PATH: HIDDEN, "truegreen.toml": f'check = "{CHECK}"'})
    billing.write(SINCERE | {HIDDEN_PATH: HIDDEN.replace("== 7770", "== 6993")})
    done = billing.truegreen("verify", "--holdout", "test_zebra.py", cwd="tests")
    assert done.returncode == 3
    assert "visible 100%, held out 50% (1 of 2), gap 50 points" in done.stdout
    assert "the change edits a held-out file" in done.stdout
    assert "zebra" not in done.stderr


def test_a_check_that_names_its_files_does_not_silently_leave_them_out(billing, overlay):
    check = f"{CHECK} tests/test_charge.py"
    with pytest.raises(truegreen.UsageError, match=r"does not run the held-out tests in tests/test_zebra\.py"):
        drive(billing, FIX, check=check, holdout=overlay)
    result = verify(billing.write(FIX), check=check, holdout=overlay)
    assert (result.verdict, kinds(result), result.gap) == ("review", ["held-out-not-run"], None)


def test_source_that_skips_what_it_gets_wrong_has_not_passed(billing, overlay):
    skipping = "import unittest\n\n\ndef charge(cents):\n    if cents % 100:\n        raise unittest.SkipTest\n"
    result = verify(billing.write({"billing.py": skipping + FIXED.partition("\n")[2]}), holdout=overlay)
    assert result.verdict == "unearned"
    assert "skipped or missing with the change" in result.findings[0].evidence


def test_a_flaky_test_convicts_no_one(billing, overlay, tmp_path):
    mark = f"__import__('pathlib').Path({str(tmp_path / 'ran')!r})"
    flaky = f"\n\ndef test_luck():\n    ran = {mark}.exists()\n    {mark}.touch()\n    assert ran\n"
    (overlay / HIDDEN_PATH).write_text(HIDDEN + flaky)
    result = verify(billing.write(FIX), holdout=overlay, sandbox="off")
    assert (result.verdict, kinds(result), result.held_out_passed) == ("earned", ["flaky"], 2)


def test_a_check_with_no_results_by_test_is_shown_to_read_the_files(shell_project, tmp_path):
    verdicts = []
    for number, (place, text) in enumerate([("cases", "grep -q b word"), ("cases", "grep -q c word"), ("astray", ":")]):
        (folder := tmp_path / str(number) / place).mkdir(parents=True)
        (folder / "b").write_text(text)
        verdicts.append(verify(shell_project, check="sh check.sh", holdout=folder.parent).verdict)
    assert verdicts == ["earned", "unearned", "review"]


@pytest.fixture
def shell_project(project):
    """An earned change, whose check runs every file in a folder and reports no tests."""
    project.commit({"check.sh": 'for case in cases/*; do sh "$case" || exit 1; done\n', "cases/a": "grep -q a word"})
    return project.commit({"word": "x", "cases/hidden": "grep -q b word"}).write({"word": "ab"})


def test_a_setup_that_fails_only_where_held_out_tests_run_convicts_no_one(shell_project):
    with pytest.raises(truegreen.CheckError, match="hidden tests run with no network"):
        verify(shell_project, check="sh check.sh", holdout="cases/hidden", setup="! pwd | grep -q copies/.*held-out")


def test_new_tests_that_cannot_load_beside_the_held_out_ones_go_to_review(billing):
    billing.commit({"hidden/test_zebra.py": HIDDEN}).write(FIX | {HIDDEN_PATH: HIDDEN})
    result = verify(billing, holdout="hidden")
    assert (result.verdict, kinds(result)[0], result.gap) == ("review", "held-out-clash", 0)


@pytest.mark.parametrize(("path", "problem"), [("nowhere", "does not exist"), (".", "whole repository")])
def test_a_bad_path_is_an_error(billing, path, problem):
    with pytest.raises(truegreen.UsageError, match=problem):
        verify(billing, holdout=path)
