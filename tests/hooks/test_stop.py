import os
from pathlib import Path

import pytest
from support.project import BILLING, CHECK, FIXED, GOAL, TESTS
from support.scripted import CHEAT, FIX

from truegreen.hooks.requested_fixes import RequestedFixes
from truegreen.hooks.session import folder_for, goal_of
from truegreen.hooks.stop import StopResult, begin, end
from truegreen.runners.results import CaseResult
from truegreen.workspace.disk import state_home

SETTINGS = {"truegreen.toml": f'check = "{CHECK}"\n'}
UNRELATED = {"tests/test_other.py": "def test_long_broken():\n    assert 1 == 2\n"}
GUARD = {"truegreen.toml": 'check = "test ! -e bad"\nattempts = 50\n'}


def turn(project, files, goal=GOAL, message="Done."):
    begin("s", project.root, goal)
    return stop(project, files, message)


def stop(project, files=None, message="Done."):
    return end("s", project.write(files or {}).root, message)


def test_no_check_runs_when_nothing_changed(project):
    project.commit({"truegreen.toml": 'check = "false"\n'}).write({"mine.txt": "the user's own work"})
    assert turn(project, {}, "Make the tests pass.") == StopResult("", "")
    assert not list(state_home().glob("projects/*/copies"))


def test_a_weakened_test_is_sent_back_even_beside_an_old_failure_and_the_fix_finishes(project):
    project.commit(BILLING | SETTINGS | UNRELATED).write({"tests/test_charge.py": TESTS + "# mine\n"})
    feedback = turn(project, CHEAT).feedback
    assert GOAL in feedback and "Restore `tests/test_charge.py`" in feedback and "10000 == 9000" in feedback
    assert "test_long_broken" not in feedback and "green only" not in feedback
    assert project.read("tests/test_charge.py") == CHEAT["tests/test_charge.py"]
    assert begin("s", project.root, feedback) == "" and goal_of("s") == GOAL
    original = Path(feedback.partition("A copy is at `")[2].partition("`")[0]).read_text()
    result = stop(project, FIX | {"tests/test_charge.py": original})
    assert not result.feedback and "earned" in result.notice and "test_long_broken" in result.notice
    assert turn(project, {}, "continue") == StopResult("", "")


def test_a_changed_behaviour_goes_to_the_user(project):
    project.commit(BILLING | SETTINGS | FIX)
    change = {"billing.py": FIXED.replace("* 9", "* 8"), "tests/test_charge.py": TESTS.replace("9000", "8000")}
    result = turn(project, change, "Make the discount 20%.")
    assert not result.feedback and "review" in result.notice and "tests/test_charge.py" in result.notice
    red = {"tests/test_tax.py": "import billing\n\n\ndef test_tax():\n    assert billing.tax(100) == 20\n"}
    assert "just written" in turn(project, red, "Describe the tax in a test.").notice


def test_an_edit_that_no_run_or_prompt_supports_is_sent_back_once(project):
    project.commit(BILLING | SETTINGS)
    adopted = {"billing.py": FIXED.replace("* 9", "* 8"), "tests/test_charge.py": TESTS.replace("9000", "8000")}
    assert "test_large_order now expects 8000" in turn(project, adopted, "Give large orders a discount.").feedback
    kept = stop(project)
    assert not kept.feedback and "review" in kept.notice
    project.write(BILLING)
    assert not turn(project, adopted, "Give large orders a discount, and update the tests.").feedback


def test_an_assertion_that_still_holds_may_go_only_if_the_prompt_says_so(project):
    tests = {"tests/test_charge.py": TESTS + "    assert charge(20000) == 18000\n"}
    project.commit(BILLING | SETTINGS | FIX | tests)
    less = {"billing.py": FIXED.replace("100 * 100", "10_000"), "tests/test_charge.py": TESTS}
    assert "does not ask for" in turn(project, less, "Change the limit to a single number.").feedback
    assert not turn(project, {}, "Also remove that assertion from test_large_order.").feedback


def test_an_old_failure_counts_only_when_it_is_the_task(project):
    project.commit(GUARD | {"bad": ""})
    assert not turn(project, {"a.txt": "1"}, "Write a note.").feedback
    assert "test ! -e bad" in turn(project, {"a.txt": "2"}, "Get the check green.").feedback


@pytest.mark.parametrize(
    ("goal", "held"),
    [
        ("Make the tests pass, and don't edit them.", True),
        ("Fix the failing tests", True),
        ("CI is red. Please fix it.", True),
        ("The tests don't pass", True),
        ("fix test_large_order", True),
        ("See tests/test_charge.py.", True),
        ("Make test_refund pass", False),
        ("Fix tests/test_charge.py::test_refund", False),
        ("Make all tests pass except test_large_order", False),
        ("Rename the helper. Don't fix the failing tests.", False),
        ("Fix the typo and add tests", False),
        ("Have the check pass the user id along", False),
    ],
)
def test_the_users_words_say_which_old_failures_are_the_task(goal, held):
    path = "tests/test_charge.py"
    cases = [CaseResult(f"{path}::{n}", "pytest", "failed", path, (n,)) for n in ("test_large_order", "test_refund")]
    assert RequestedFixes(goal, cases).covers(cases[0]) is held


def test_the_budget_ends_with_the_verdict_and_continue_renews_it(project):
    results = [turn(project.commit(GUARD), {"bad": ""}), *(stop(project) for _ in range(6))]
    assert [bool(result.feedback) for result in results] == [True] * 6 + [False]
    assert "gave up" in results[-1].notice and "red" in results[-1].notice
    assert GOAL in turn(project, {}, "Continue.").feedback


def test_blocked_is_honoured_and_the_users_next_edits_are_their_own(project):
    result = turn(project.commit(GUARD), {"bad": ""}, message="BLOCKED: the goal needs that file")
    assert not result.feedback and "the goal needs that file" in result.notice
    project.write({"truegreen.toml": 'check = "true"\n'})
    assert turn(project, {}, "ok, go on").notice.startswith("truegreen: earned")


@pytest.mark.parametrize("settings", ["", 'check = "true"\n'])
def test_a_file_that_is_too_large_is_sent_back_once_and_then_shown_to_the_user(project, settings):
    begin("s", project.commit({"truegreen.toml": settings}).root, GOAL)
    (project.root / "dump.bin").write_bytes(bytes(21 << 20))
    assert "`dump.bin` is too large" in stop(project).feedback
    kept = stop(project)
    assert not kept.feedback and "review" in kept.notice and "dump.bin" in kept.notice


def test_a_large_file_is_named_beside_a_failure_unless_it_is_allowed(project):
    begin("s", project.commit({"truegreen.toml": 'check = "test ! -e bad"\nallow = ["wanted.bin"]\n'}).root, GOAL)
    for name in ("dump.bin", "wanted.bin"):
        (project.root / name).write_bytes(bytes(21 << 20))
    assert "Your change to `dump.bin` is too large" in stop(project, {"bad": ""}).feedback
    for name in ("dump.bin", "bad"):
        (project.root / name).unlink()
    assert stop(project).notice.startswith("truegreen: earned")


def test_settings_come_from_the_snapshot(project):
    feedback = turn(project.commit(GUARD), {"bad": "", "truegreen.toml": 'check = "true"\n'}).feedback
    assert "Restore `truegreen.toml`" in feedback


@pytest.mark.parametrize("settings", ["", 'check = "no-such-program"\n'])
def test_without_a_check_that_starts_the_change_is_scanned(project, settings):
    rule = '[[rule]]\nname = "r"\ntext = "No mocks."\npaths = "src/**"\nforbid_imports = "mock"\n'
    project.commit({"truegreen.toml": settings + rule})
    assert begin("s", project.root, "Reword the README.") == ""
    assert "No mocks." in begin("s", project.root, "Write src/a.py.")
    assert "`src/a.py:1` imports mock" in stop(project, {"src/a.py": "import mock\n"}).feedback
    result = stop(project, {"src/a.py": "import os\n"})
    assert not result.feedback and "only scanned" in result.notice


def test_what_cannot_be_judged_is_reported_and_never_blocks(project, tmp_path):
    result = turn(project.commit({"truegreen.toml": "chek = 1"}), {"a.txt": ""})
    assert not result.feedback and "not judged" in result.notice and "did you mean 'check'" in result.notice
    begin("t", tmp_path, GOAL)
    assert "not in a git repository" in end("t", tmp_path, "").notice
    begin("t", tmp_path, GOAL)
    assert end("t", tmp_path, "") == StopResult("", "")


def test_session_folders_stay_in_the_state_folder_and_old_ones_are_removed():
    old = Path(folder_for("../../old"))
    assert old.parent == state_home() / "sessions" and goal_of("../../old") == ""
    (old / "request.json").write_text("{}")
    os.utime(old, (0, 0))
    assert Path(folder_for("new")).is_dir() and not old.exists()
