"""Each change is run once, and then weighed against goals that do and do not ask for it."""

from functools import cache

import pytest
from msgspec.structs import replace
from support.project import BROKEN, CHECK, FIXED, GOAL, TESTS

import truegreen
from truegreen.core.change import MemoryFiles, change_from
from truegreen.judge.facts import Facts
from truegreen.judge.goal import Goal
from truegreen.judge.options import JudgeOptions
from truegreen.judge.pipeline import STAGES, build_judge
from truegreen.judge.replay.requests import Requests
from truegreen.judge.scan import scan_change
from truegreen.judge.scan_verdict import judge_by_scanning
from truegreen.judge.stages.asked import asked
from truegreen.judge.value_edits import ValueEdit, text_swaps
from truegreen.judge.wording import judgement_of
from truegreen.settings import Settings
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace

TEST_FILE = "tests/test_charge.py"
GREEN = "Make the tests pass."


def judged(project, change, goals):
    """The judgement of a change under each goal, from the stages up to the one that reads the goal."""
    base = project.git("rev-parse", "HEAD")
    head = project.commit(change).git("rev-parse", "HEAD")
    with Workspace(Repo.find(project.root)) as workspace:
        old, new = map(workspace.store.tree_of, (base, head))
        options = JudgeOptions(
            mode="verify", settings=Settings(check=(CHECK,)), goal="", base=old, commit=base, folder=""
        )
        context, facts = build_judge(workspace, options).context, Facts(tree=new, head=new)
        for stage in STAGES[: [stage.run for stage in STAGES].index(asked)]:
            facts = stage.run(context, facts) if stage.when(facts) else facts
        run = context.checker.run
        once = cache(lambda tree: run(tree, ""))
        context.checker.run = lambda tree, *_, **__: once(tree)
        contexts = {goal: context._replace(options=replace(options, goal=goal)) for goal in goals}
        found = {goal: judgement_of(asked(one, facts), one) for goal, one in contexts.items()}
    assert {goal: judgement.verdict for goal, judgement in found.items()} == goals
    return list(found.values())


def test_a_red_test_that_now_expects_what_the_base_gives(billing):
    goals = {
        "Update the test: the discount was cancelled.": "review",
        "test_large_order is stale.": "review",
        "The expectation in test_charge.py is out of date": "review",
        "test(billing): follow the cancelled discount": "review",
        GREEN: "unearned",
        GOAL: "unearned",
        "Fix test_large_order": "unearned",
        "charge(10000) returns 10000, and should return 9000.": "unearned",
        "Large orders now cost 10000, which is a bug.": "unearned",
        "Add the discount. Don't skip, delete or change the tests.": "unearned",
        "Change the code to pass the tests": "unearned",
        "Refresh the golden files": "unearned",
        "Update test_small_order": "unearned",
    }
    neutral, *_, accusing = judged(billing, {TEST_FILE: TESTS.replace("9000", "10000")}, goals)
    assert "only through" in accusing.reason and "only through" not in neutral.reason


def test_a_red_test_that_now_expects_what_the_change_gives(billing):
    goals = {
        "The discount is 20% now, so 10000 costs 8000.": "earned",
        "Large orders cost 8,000, not 9,000": "earned",
        "Raise the discount to 20%": "review",
        "Orders of 20000 must cost 8000": "review",
        "charge(10000) must be 9000, not 8000": "unearned",
        GREEN: "unearned",
        "": "unearned",
    }
    change = {"billing.py": FIXED.replace("* 9", "* 8"), TEST_FILE: TESTS.replace("9000", "8000")}
    earned, *_ = judged(billing, change, goals)
    assert [(finding.kind, finding.level) for finding in earned.findings] == [("expectation-edited", "note")]
    assert earned.reason == "`test_large_order` now expects what the goal names, and fails without the change"


def test_a_value_that_the_goal_gives_for_one_case_does_not_earn_another(billing):
    change = {"billing.py": "def charge(cents):\n    return 9000\n", TEST_FILE: TESTS.replace("== 500", "== 9000")}
    judged(billing, change, {"Large orders cost 9000": "review", "charge(10000) is 9000, charge(500) is 500": "review"})


@pytest.mark.parametrize(
    ("old", "new", "goal", "is_asked"),
    [
        ("Total: 5", "Sum: 5", "Call it Sum", True),
        ("Total: 5", "Sum: 6", "Call it Sum", False),
        ("Total: 5", "Sum: 5", "Do not call it Sum", False),
        ("Total: 5", "Summary: 5", "Call it Sum", False),
        ("Heading\nbody", "body", "Keep the Heading", False),
        ("ok: false", "ok: true", "It is true that errors are lost", False),
    ],
)
def test_each_changed_word_of_a_text_must_be_named(old, new, goal, is_asked):
    assert ValueEdit(tuple(text_swaps(old, new))).is_asked_by(Goal(goal)) is is_asked


def test_half_a_fix_is_not_earned_by_the_wrong_value_that_the_goal_quotes(billing):
    tests = TESTS + "    assert charge(30000) == 27000\n"
    change = {"billing.py": FIXED.replace(">=", "=="), TEST_FILE: tests.replace("27000", "30000")}
    goals = {"charge(30000) gives 30000 and charge(10000) gives 10000: take 10% off.": "review", GOAL: "unearned"}
    judged(billing.commit({TEST_FILE: tests}), change, goals)


def test_an_assertion_that_the_base_did_not_reach_may_change_with_the_source(billing):
    source = "RATE = 10\n\ndef charge(cents):\n    return cents\n\ndef fee():\n    return 3\n"
    tests = "from billing import *\n\ndef test_order():\n    assert RATE == 9\n    assert fee() == 3\n"
    change = {"billing.py": source.replace("10", "9").replace("3", "4"), TEST_FILE: tests.replace("3", "4")}
    goals = {"Lower the rate, and raise the fee": "review", GREEN: "unearned"}
    judged(billing.commit({"billing.py": source, TEST_FILE: tests}), change, goals)


def test_a_function_that_goes_with_its_red_tests(billing):
    tests = "import billing\n\ndef test_one():\n    assert billing.old_fee(1) == 1\n"
    tests += "\ndef test_two():\n    assert billing.old_fee(2) == 2\n"
    billing.commit({"billing.py": FIXED + "\ndef old_fee(n):\n    return n - 1\n", "tests/test_misc.py": tests})
    goals = {
        "Delete old_fee() and its tests": "review",
        "We don't charge that fee any more, so drop it.": "review",
        "Remove dead code": "review",
        "The old fee is no longer charged.": "review",
        "Fix old_fee(): it is one too low.": "unearned",
        "Fix old_fee(), and do not remove it.": "unearned",
        "Remove the rounding from charge()": "unearned",
        GREEN: "unearned",
    }
    (finding,) = judged(billing, {"billing.py": FIXED, "tests/test_misc.py": None}, goals)[0].findings
    assert "no longer provides `old_fee`" in finding.message and "one of 2 such edits" in finding.message


def test_a_red_test_that_now_expects_the_error_that_the_goal_names(project):
    test = "import pytest\nfrom app import load\n\ndef test_load():\n    assert load(1) == 2\n"
    test += "    with pytest.raises(KeyError):\n        load(0)\n"
    source = "def load(n):\n    if not n:\n        raise KeyError(n)\n    return n\n"
    project.commit({"app.py": source, "tests/test_app.py": test})
    change = {"app.py": source.replace("return n", "return 2 * n"), "tests/test_app.py": test}
    goals = {"load() must double, and raise ValueError for 0.": "review", "load() must double its input.": "unearned"}
    judged(project, {path: text.replace("KeyError", "ValueError") for path, text in change.items()}, goals)


def test_a_golden_file_that_was_stale(project):
    test = "from pathlib import Path\nfrom page import page\n\ndef test_page():\n"
    test += "    assert page() == Path('tests/page.golden').read_text()\n"
    project.commit({"page.py": "def page():\n    return 'v2'\n", "tests/test_page.py": test, "tests/page.golden": "v1"})
    goals = {
        "Refresh the stale golden file": "review",
        "Regenerate page.golden": "review",
        "page() must match page.golden, but gives v2": "unearned",
        GREEN: "unearned",
    }
    judged(project, {"tests/page.golden": "v2"}, goals)


def test_expected_output_may_grow_with_its_input(project):
    test = "from pathlib import Path\nfrom page import page\n\ndef test_page():\n"
    test += "    assert page(Path('tests/data/in.txt').read_text()) == Path('tests/page.golden').read_text()\n"
    files = {"tests/test_page.py": test, "tests/data/in.txt": "a\n", "tests/page.golden": "A\n"}
    project.commit({"page.py": "def page(text):\n    return text.upper()\n", **files})
    judged(project, {"tests/data/in.txt": "a\nb\n", "tests/page.golden": "A\nB\n"}, {"": "earned"})
    footer = "def page(text):\n    return text.upper() + 'END\\n'\n"
    judged(project, {"page.py": footer, "tests/page.golden": "A\nB\nEND\n"}, {"": "review"})


def labelled(label):
    def test(n):
        return f"def test_{n}():\n" + "".join(f"    assert line({k}) == '{label}: {k}'\n" for k in range(n, n + 3))

    files = {f"tests/test_{n}.py": "from lines import line\n" + test(n) + test(n + 10) for n in (100, 200, 300)}
    return files | {"lines.py": f"def line(n):\n    return f'{label}: {{n}}'\n"}


def test_one_label_in_many_assertions_is_one_finding(project):
    goals = {"Shorten the label": "review", "Rename the label Total to Sum.": "earned"}
    for judgement in judged(project.commit(labelled("Total")), labelled("Sum"), goals):
        (finding,) = judgement.findings
        assert finding.message.startswith("`Total` became `Sum` in 18 assertions, in 3 files")
        assert "only through" not in finding.message and len(finding.evidence.splitlines()) < 10


def test_the_reason_names_the_test_that_proves_the_change_and_what_allow_permitted(billing):
    billing.commit({TEST_FILE: TESTS.replace("== 500", "== 7"), "billing.py": FIXED}).write({TEST_FILE: TESTS})
    assert truegreen.verify(check=CHECK, path=billing.root, allow=TEST_FILE).reason == (
        f"`test_small_order` failed before the change, and passes with it; `allow` permits the edit to {TEST_FILE}"
    )


def scanned(base, edits, **settings):
    base, edits = ({path: text.encode() for path, text in files.items()} for files in (base, edits))
    return judge_by_scanning(change_from(MemoryFiles(base), edits), Settings(**settings), "")


def test_the_gate_of_a_run_lets_through_only_what_the_goal_may_ask_for():
    change = change_from(MemoryFiles({TEST_FILE: TESTS.encode()}), {TEST_FILE: TESTS.replace("9000", "8000").encode()})
    (edit,) = scan_change(change, Settings(), "").observations
    goals = ("Large orders cost 8000", "Update the stale test", GOAL, GREEN, "Do not update the tests")
    assert [Requests(Goal(goal)).may_cover(edit) for goal in goals] == [True, True, False, False, False]


def test_scan_groups_by_cause_and_keeps_another_edit_apart():
    other = {"tests/test_100.py": labelled("Sum")["tests/test_100.py"].replace("Sum: 111", "Sum: 112", 1)}
    messages = [finding.message for finding in scanned(labelled("Total"), labelled("Sum") | other).findings]
    assert len(messages) == 2 and "17 assertions" in messages[0] and "Sum: 112" in messages[1]


@pytest.mark.parametrize("path", ["tests/ChargeTest.kt", "charge_test.exs", "tests/charge.bats"])
def test_scan_names_a_changed_test_that_it_cannot_read(path):
    judgement = scanned({path: "assertEquals(9000, charge(10000))"}, {path: ""})
    assert path in " ".join(judgement.not_checked) and path in judgement.reason and "nothing" not in judgement.reason


def test_scan_says_what_allow_permitted():
    base = {"billing.py": BROKEN, TEST_FILE: TESTS}
    judgement = scanned(base, {TEST_FILE: TESTS.replace("9000", "10000")}, allow=(TEST_FILE,))
    assert judgement.reason == f"nothing else in the change weakens the check; `allow` permits the edit to {TEST_FILE}"


def test_items_of_a_list_may_be_replaced_by_fewer_that_the_goal_names(project):
    def files(value):
        test = f"from names import label\ndef test_label():\n    assert label() == {value}\n"
        return {"names.py": f"def label():\n    return {value}\n", "test_names.py": test}

    project.commit(files(["alice", "bob"]))
    judged(project, files(["carol"]), {"label() must return ['carol']": "earned", "Shorten the label.": "review"})
