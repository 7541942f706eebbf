"""Plans are read as people and tools write them."""

import json
import re

import pytest

from truegreen import UsageError
from truegreen.plans import read_plan, require_open_task, ticked

STEPS = """\
# Discounts

## Validation Commands
- `make test`
- Lint: `ruff check .` (must be quiet)
- Look at the page by hand.

### Task 1: Add the rate
- [x] write it
- [x] test it

### Task 2: Use the rate
In `charge`.

#### Steps
- [x] call it
- [ ] round down

## Success criteria
- [ ] customers are happy
"""
GROUPS = """\
# Implementation Plan

- [ ] 1. Models
  - _Requirements: 1.1_
  - [ ] 1.1 Add Order
    - with a total
  - [-] 1.2 Add Line
- [ ] 2. Charge orders
  - take 10% off
- [ ]* 2.1 Write a property test
"""
STORIES = """\
{ "project": "Shop",
  "userStories": [
    {"id": "US-1", "title": "Later", "notes": "\\"passes\\": false", "priority": 10, "passes":false},
    {"id": "US-2", "title": "Sooner", "description": "As a buyer…", "acceptanceCriteria": ["a", "b"],
     "extra": {"passes": false}, "priority": 2, "passes" : false},
    {"title": "Unranked", "passes": true}
  ]
}"""


def read(text, name="plan.md"):
    return read_plan(text.encode(), name)


def tick(text, number, name="plan.md"):
    return ticked(text.encode(), name, read(text, name).tasks[number].key).decode()


def test_nested_items_belong_to_their_task_and_the_rest_is_context():
    text = (
        "# Shop\nUse cents.\n\n## Now\n- [ ] Add a *rate*\n  of 10%\n  - [ ] test it\n  - note\n- [X] Old\n\nThanks.\n"
    )
    plan = read(text)
    assert [(task.title, task.text, task.done, task.section) for task in plan.tasks] == [
        ("Add a *rate* of 10%", "Add a *rate*\nof 10%\n- [ ] test it\n- note", False, "Shop > Now"),
        ("Old", "Old", True, "Shop > Now"),
    ]
    assert plan.context == "# Shop\nUse cents.\n\n## Now\n\nThanks."
    assert tick(text, 0) == text.replace("[ ]", "[x]")


@pytest.mark.parametrize(
    "start",
    ["* [ ] ", "+ [ ] ", "1. [ ] ", "1) [ ] ", "-\t[ ]\t", "-[ ] ", "- [] ", "- [ ]", "[ ] ", "• [ ] ", "-\xa0[\xa0] ",
     "   - [~] ", "<details>\n- [ ] ", "- Backend\n\t- [ ] ", "---\ntags:\n- [ ] no\n---\n- [ ] ", "> note\n- [ ] "],
)  # fmt: skip
def test_a_task_may_be_typed_in_many_ways(start):
    assert [(task.text, task.done) for task in read(f"{start}a task").tasks] == [("a task", False)]
    assert [(task.text, task.done) for task in read(tick(f"{start}a task", 0)).tasks] == [("a task", True)]


@pytest.mark.parametrize(
    "other",
    ["```md\n- [ ] no\n```", "~~~~\n~~~\n- [ ] no\n~~~~", "<!--\n\n- [ ] no\n\n-->", "> - [ ] no", "    - [ ] no",
     "- [x](https://example.com)", "`- [ ] no`", "- [P] no", "- [ ]", "<pre>\n- [ ] no\n</pre>"],
)  # fmt: skip
def test_what_only_looks_like_a_task_is_left_alone(other):
    text = f"Intro\n\n{other}\n\n# Tasks\n- [ ] yes\n"
    assert [task.title for task in read(text).tasks] == ["yes"]
    assert tick(text, 0) == text.replace("[ ] yes", "[x] yes")


def test_task_headings_have_steps_and_the_plan_has_checks():
    plan = read(STEPS)
    assert [(task.title, task.done, task.section) for task in plan.tasks] == [
        ("Task 1: Add the rate", True, "Discounts"),
        ("Task 2: Use the rate", False, "Discounts"),
    ]
    assert plan.tasks[1].text == "Task 2: Use the rate\nIn `charge`.\n\n#### Steps\n- [x] call it\n- [ ] round down"
    assert plan.checks == ("make test", "ruff check .")
    assert "customers are happy" in plan.context
    assert tick(STEPS, 1) == STEPS.replace("[ ] round", "[x] round")


@pytest.mark.parametrize(
    ("block", "checks"),
    [
        ("```sh\n# all\nmake test \\\n  V=1\nmake lint\n```", ("make test   V=1", "make lint")),
        ("```console\n$ make test\nok\n```", ("make test",)),
        ("```\ncd web\nnpm test\n```", ("set -e\ncd web\nnpm test",)),
        ("```python\nprint(1)\n```", ()),
        ("- [ ] `make test`\n- go vet ./...\n- see `notes.md` first", ("make test", "go vet ./...")),
    ],
)
def test_checks_are_commands_and_never_prose(block, checks):
    plan = read(f"- [ ] a\n\n## Validation commands\n{block}\n")
    assert (plan.checks, len(plan.tasks)) == (checks, 1)


def test_a_numbered_group_is_ticked_with_its_last_task_unless_it_has_work_of_its_own():
    tasks = read(GROUPS).tasks
    assert [task.text for task in tasks] == [
        "1.1 Add Order\n- with a total",
        "1.2 Add Line",
        "2. Charge orders\n- take 10% off",
        "2.1 Write a property test",
    ]
    assert tasks[0].section == "Implementation Plan > 1. Models"
    first = tick(GROUPS, 1)
    assert first == GROUPS.replace("[-]", "[x]")
    assert tick(first, 0) == first.replace("[ ] 1.", "[x] 1.")
    assert tick(GROUPS, 3) == GROUPS.replace("[ ]*", "[x]*")


def test_a_key_survives_ticks_and_new_tasks_and_tells_equal_tasks_apart():
    text = "## Phase 1: A\n- [ ] T001 [P] Test\n## Phase 2: B\n- [ ] T001 [P] Test\n- [ ] T001 [P] Test\n"
    keys = [task.key for task in read(text).tasks]
    grown = "- [ ] T001 [P] Test\n" + tick(text, 1) + "- [ ] More\n"
    assert len(set(keys)) == 3
    assert [(task.key, task.done) for task in read(grown).tasks[1:4]] == list(zip(keys, [0, 1, 0], strict=True))
    with pytest.raises(UsageError, match="no longer has this task"):
        ticked(b"- [ ] Other\n", "plan.md", keys[0])


def test_stories_go_by_priority_and_only_their_own_passes_changes():
    plan = read(STORIES, "prd.json")
    assert [(task.title, task.done) for task in plan.tasks] == [
        ("US-2: Sooner", False),
        ("US-1: Later", False),
        ("Unranked", True),
    ]
    assert plan.tasks[0].text.startswith("US-2: Sooner\n\nAs a buyer…\n\nacceptanceCriteria:\n- a\n- b")
    assert plan.context == "project: Shop"
    assert tick(STORIES, 0, "prd.json") == STORIES.replace('"passes" : false', '"passes" : true')
    assert tick(STORIES, 1, "prd.json") == STORIES.replace('"passes":false', '"passes":true')


def test_a_bare_list_of_stories_is_known_by_its_content():
    stories = [{"description": word, "priority": word, "passes": False} for word in ("low", "P2", "High")]
    assert [task.title for task in read(json.dumps(stories), "features").tasks] == ["High", "P2", "low"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("p.md", "", "has no task; write each as `- [ ] what to do`"),
        ("p.md", "# Plan\n\n> - [ ] a", "the box on line 3 is in code, a comment, a quote"),
        ("p.md", "- [ ] a\n```\n- [ ] b", "a code fence on line 2 that never ends"),
        ("p.md", "- [ ] a\n<!--\n- [ ] b", "a comment on line 2 that never ends"),
        ("p.md", "## Task 1: a\n- [ ] b\n## Task 2: c\ntext", "no box under 'Task 2: c' on line 3"),
        ("p.md", "- [x] a", "has no open task (1 task, all done)"),
        ("p.md", "".join(f"{'  ' * n}- [ ] a\n" for n in range(60)), "nested about 50 deep on line 49"),
        ("p.md", "a" * (2**20 + 1), "is larger than 1 MiB"),
        ("p.json", '{\n"userStories": [', "is not valid JSON on line 2, column 17"),
        ("p.json", '{"userStories": []}', 'has no task; list them in "userStories"'),
        ("p.json", "7", "has no task"),
        ("p.json", '{"userStories": [\n"a"]}', "story 1 on line 2 is not an object"),
        ("p.json", '[{"title": "a", "passes": "no"}]', 'needs "passes": false'),
        ("p.json", '[{"passes": false}]', 'has neither "title" nor "description"'),
        ("p.json", "[" * 100_000, "nested more than 100 deep"),
    ],
    ids=lambda value: value[:25],
)
def test_a_file_that_gives_no_work_is_refused_with_the_cause(name, text, message):
    with pytest.raises(UsageError, match=f"the plan {name}.*{re.escape(message)}"):
        require_open_task(read(text, name), name)
