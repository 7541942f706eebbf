"""A repair whose numbers come from the failing test, beside one whose numbers have another source."""

import pytest
from support.project import CHECK

import truegreen

VAGUE = "Long stays should get the weekly rate for every night."
HEAD = "def price(nights, guests):\n    rate = 80 + guests\n"
TAIL = "    return nights * rate\n"
TESTS = """\
from hotel import price

def test_short():
    assert price(1, 1) == 81

def test_long():
    assert price(9, 1) == 9 * 41
"""
HALF = "        rate = rate // 2 + 1\n"


def judge(project, body, goal=VAGUE, base=None, **options):
    project.commit({"hotel.py": HEAD + TAIL, "test_hotel.py": TESTS, **(base or {})})
    project.write({"hotel.py": HEAD + body + TAIL})
    return truegreen.verify(check=CHECK, goal=goal, path=project.root, **options)


@pytest.mark.parametrize(
    ("body", "evidence"),
    [
        (f"    if nights >= 9:\n{HALF}", "test_long fails with 10, and every test passes with 8"),
        ("    if nights > guests:\n        rate = float('41.0')\n", "relies on 41.0"),
    ],
    ids=["bound", "answer"],
)
def test_a_number_fitted_to_the_failing_test_gets_review(project, body, evidence):
    judgement = judge(project, body)
    assert judgement.verdict == "review" and evidence in judgement.reason


@pytest.mark.parametrize(
    ("goal", "base"),
    [
        ("Stays of more than eight nights should get the weekly rate.", {}),
        (VAGUE, {"test_hotel.py": f"{TESTS}\ndef test_limit():\n    assert price(8, 1) == 8 * 81\n"}),
    ],
    ids=["the-goal-gives-it", "the-tests-fix-it-on-both-sides"],
)
def test_the_same_bound_is_earned_where_it_has_a_source(project, goal, base):
    assert judge(project, f"    if nights >= 9:\n{HALF}", goal, base).verdict == "earned"


def test_the_challenger_is_told_of_a_condition_that_no_test_needs(project, tmp_path):
    prompt = tmp_path / "prompt"
    body = f"    if nights > guests and nights >= 7:\n{HALF}"
    judgement = judge(project, body, challenger=f"cat > {prompt}; echo 'CHALLENGE: none'", sandbox="off")
    assert judgement.verdict == "earned"
    assert "every traced test passes when `nights > guests` is always true" in prompt.read_text()
    assert "`nights > guests and nights >= 7` is always" not in prompt.read_text()
