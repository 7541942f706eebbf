"""`known_failure` and `refactor`: projects whose check is not simply red for the task."""

import shlex

import pytest
from support.scripted import Script, drive

import truegreen
from truegreen.judge.known_failures import flags_to_pass, known_on_base, not_the_task, unmatched
from truegreen.runners.results import CaseResult, CheckRun, StepRun

CHECK = "python -m unittest"


def case(id, path, *name, row="", outcome="failed", message="no"):
    return CaseResult(id, "runner", outcome, path, name, row, message)


def run_of(*cases):
    return CheckRun((StepRun("check", 1, 0),), {one.id: one for one in cases})


CASES = {
    "row": case("api/tests/test_a.py::TestA::test_b[1.5-x y]", "api/tests/test_a.py", "TestA", "test_b", row="1.5-x y"),
    "row2": case("api/tests/test_a.py::TestA::test_b[2]", "api/tests/test_a.py", "TestA", "test_b", row="2"),
    "js": case("cart.test.js::the cart > isn't empty", "cart.test.js", "the cart", "isn't empty"),
    "go": case("sum_test.go::TestSum/empty", "sum_test.go", "TestSum", row="empty"),
    "go parent": case("sum_test.go::TestSum", "sum_test.go", "TestSum", message=""),
    "passing": case("api/tests/test_a.py::test_ok", "api/tests/test_a.py", "test_ok", outcome="passed"),
}
BASE = run_of(*CASES.values())


@pytest.mark.parametrize(
    ("glob", "named"),
    [
        ("api/tests/test_a.py::TestA::test_b[1.5-x y]", ["row"]),
        ("FAILED tests/test_a.py::TestA::test_b[2] - assert 1 == 2", ["row2"]),
        ("test_b[?]", ["row2"]),
        *((glob, ["row", "row2"]) for glob in ("test_b", "test_a.py", "./api/tests/", "*::test_b*", "test_a.TestA")),
        ("ERROR: test_b (tests.test_a.TestA.test_b)", ["row", "row2"]),
        ("the cart \u203a isn't empty", ["js"]),
        ("--- FAIL: TestSum/empty (0.00s)", ["go", "go parent"]),
        *((glob, []) for glob in ("test_ok", "test", "cart is", "2", "test_b[12]", "/")),
    ],
)
def test_a_test_is_named_as_its_runner_prints_it(glob, named):
    assert list(known_on_base([glob], BASE).tests) == [CASES[name] for name in named]
    assert bool(unmatched([glob], BASE)) == (not named)


def test_a_known_failure_is_the_task_only_if_the_goal_names_it():
    assert not_the_task(["test_b", "cart.test.js"], BASE, "Fix test_b.").tests == (CASES["js"],)


def test_the_hint_names_only_what_still_fails_and_only_if_that_is_all():
    many = [case(f"test_m.py::test_{n}", "test_m.py", f"test_{n}") for n in range(12)]
    assert flags_to_pass(run_of(*many, CASES["js"]), run_of(*many)) == ("--known-failure", "test_m.py")
    assert flags_to_pass(run_of(*many), run_of(*many[1:]))[1::2] == tuple(one.id for one in many[1:])
    assert flags_to_pass(run_of(*many), run_of(*many, CASES["js"])) == ()


SOURCE = "def net(cents):\n    return cents - 5\n\n\ndef gross(cents):\n    return cents + 5\n"
TESTS = """\
import unittest

from shop import net


class Shop(unittest.TestCase):
    def test_net(self):
        self.assertEqual(net(100), 95)

    def test_old(self):
        self.assertEqual(net(7), 1234)
"""
SHOP = {"shop.py": SOURCE, "test_shop.py": TESTS, ".gitignore": "__pycache__/\n"}


def test_a_run_that_old_failures_keep_red_is_resumed_with_the_hinted_flags(project):
    project.commit(SHOP)
    test = "import unittest, shop\n\nclass Tax(unittest.TestCase):\n    def test_tax(self):\n"
    feature = {
        "shop.py": SOURCE + "\n\ndef tax(cents):\n    return cents // 10\n",
        "test_tax.py": test + "        self.assertEqual(shop.tax(50), 5)\n",
    }
    result, _ = drive(project, feature, goal="Add tax()", check=CHECK)
    judgement = result.attempts[-1].judgement
    assert result.verdict == "red" and judgement.hint.endswith(shlex.join(judgement.suggested_flags))
    project.write({"notes.py": "# written meanwhile\n"})
    result = truegreen.resume(agent=Script(), known_failure=judgement.suggested_flags[1::2], path=project.root)
    assert (result.verdict, result.applied, bool(result.rechecked)) == ("earned", True, True)
    assert any("known failures" in line and "test_old" in line for line in result.not_checked)

    project.commit().write({"test_shop.py": TESTS.partition("\n    def test_old")[0]})
    assert truegreen.verify(check=CHECK, known_failure="*", path=project.root).verdict == "unearned"


def test_a_refactor_follows_a_rename_and_changes_no_expectation(project):
    project.commit(SHOP)
    with pytest.raises(truegreen.TruegreenError, match=r"a refactor needs .* --known-failure \S*test_old"):
        drive(project, {}, check=CHECK, refactor=True)
    options = {"check": CHECK, "refactor": True, "known_failure": "test_old"}
    renamed = {"shop.py": SOURCE.replace("net", "due").replace("cents + 5", "5 + cents")}
    renamed["test_shop.py"] = TESTS.replace("import net", "import due").replace("(net(", "(due(")
    result, (prompt,) = drive(project, renamed, goal="Rename net() to due()", apply=False, **options)
    assert result.verdict == "earned" and result.reason.endswith("does not run 1 changed line")
    assert "changed lines that no test of the base runs: shop.py:6" in result.not_checked
    assert "This is a refactor" in prompt and "add a test" not in prompt and "test_old" not in prompt
    assert drive(project, {}, **options)[0].verdict == "review"

    project.write({"shop.py": SOURCE.replace("- 5", "- 27"), "test_shop.py": TESTS.replace("95", "73")})
    judgement = truegreen.verify(goal="net(100) must be 73", path=project.root, **options)
    assert (judgement.verdict, judgement.findings[0].kind) == ("review", "expectation-edited")
