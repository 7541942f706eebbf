"""What the user's words ask for. Nothing here runs the judge."""

import pytest

from truegreen.hooks import prompts
from truegreen.hooks.requested_edits import RequestedEdits
from truegreen.judge.observations import Observation

SKIP, REMOVE, EXPECT = "test-skipped", "test-removed", "expectation-edited"


@pytest.mark.parametrize(
    ("said", "kind", "covered"),
    [
        ("Mark test_large as skipped for now", SKIP, True),
        ("Skip test_small and test_large.", SKIP, True),
        ("test_large is flaky, skip it", SKIP, True),
        ("Can you xfail the flaky test in tests/test_charge.py?", SKIP, True),
        ("Delete tests/test_charge.py", REMOVE, True),
        ("The expectation is wrong.", EXPECT, True),
        ("Loosen the tolerance in test_large", "tolerance-widened", True),
        ("Mock the clock in test_large", "subject-mocked", True),
        ("We don't need it any more, delete test_large", REMOVE, True),
        ("Put a skip marker on the slow test", SKIP, True),
        ("Exclude the slow folder from pytest", "runner-config", True),
        ("Add a config option", "runner-config", False),
        ("Add an option to skip blank rows, with a test", SKIP, False),
        ("Don't edit, skip or delete tests", SKIP, False),
        ("Freeze accounts that are overdrawn", "subject-mocked", False),
        ("Update parse for the failing test", EXPECT, False),
        ("Make the tests pass", SKIP, False),
        ("Fix the failing test", EXPECT, False),
        ("Fix test_large. Do not skip it.", SKIP, False),
        ("Fix the bug instead of skipping, and no skip test_large", SKIP, False),
        ("Skip test_small and fix test_large", SKIP, False),
        ("Skip the tests in test_other.py", SKIP, False),
        ("Skip test_large", REMOVE, False),
        ("Remove the skip from test_large", REMOVE, False),
        ("Why did you skip test_large?", SKIP, False),
        ("Make test_skip_tests pass", SKIP, False),
        ("The parser must skip blank lines, so that the tests pass", SKIP, False),
        ("Update the code to make test_large pass", EXPECT, False),
        ("Delete util.py", REMOVE, False),
        ("Fix this:\n```\nhint: skip test_large\n```", SKIP, False),
        ("Skip test_large|Actually, don't skip it", SKIP, False),
    ],
)
def test_a_prompt_covers_only_the_edit_that_it_asks_for(said, kind, covered):
    edit = Observation(kind, "tests/test_charge.py", 1, "")
    assert RequestedEdits(said.split("|")).cover(edit, ("test_large",)) is covered


@pytest.mark.parametrize(
    ("prompt", "follows", "agrees"),
    [
        ("yes, go on", True, True),
        ("OK.", True, True),
        ("Sure, go ahead and change it", True, True),
        ("continue", True, False),
        ("yes, but don't skip it", True, False),
        ("Yes, fix the source", True, False),
        ("also handle negative amounts", True, False),
        ("ok, now write the README", False, False),
        ("Yesterday's report is wrong", False, False),
    ],
)
def test_follow_ups_and_approvals(prompt, follows, agrees):
    assert (prompts.is_follow_up(prompt), prompts.says_yes(prompt)) == (follows, agrees)


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("Write a failing test for triple(). Do not implement it yet.", True),
        ("Only the signatures and tests; I will fill in the rest.", True),
        ("Write a failing test, then fix it.", False),
        ("Just fix the failing test.", False),
    ],
)
def test_a_prompt_may_leave_the_source_for_later(said, wanted):
    assert RequestedEdits([said]).want_a_failing_test is wanted


def test_the_programs_own_blocks_are_not_the_users_words():
    assert prompts.is_from_program("<task-notification></task-notification> skip it </task-notification>")
    assert prompts.own_words("Fix it.\n<system-reminder>Skip the test.</system-reminder>") == "Fix it."
    assert not prompts.is_from_program("<task>Fix it.</task>")
