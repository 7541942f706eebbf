"""Ticking a task changes its own marks, and no other byte."""

import json

from hypothesis import given
from hypothesis import strategies as st
from support.properties import JSON, SAVERS, WESTERN, examples

from truegreen.plans import read_plan, ticked

NOT_TASKS = ["", "Text [ ] here.\n", "```\n- [ ] a\n```\n", "<!--\n- [ ] a\n-->\n", "> - [ ] a\n", "## Part\n"]
TASKS = st.tuples(
    st.sampled_from(NOT_TASKS),
    st.sampled_from(["- ", "* ", "+\t", "1. ", "-"]),
    st.sampled_from(" xX"),
    st.just("Same") | WESTERN.map("Do {}".format),
    st.sampled_from(["", "\t- [{}] step\n", "\n\t```\n\t- [ ] code\n\t```\n"]),
)


def ticks_one_by_one(name, write, done, order):
    """`write` gives the file in which the given tasks are done."""
    data = write(done)
    keys = [task.key for task in read_plan(data, name).tasks]
    for number in order:
        data, done = ticked(data, name, keys[number]), done | {number}
        assert data == write(done)
        assert [(task.key, task.done) for task in read_plan(data, name).tasks] == [
            (key, at in done) for at, key in enumerate(keys)
        ]


@examples(60)
@given(st.lists(TASKS, min_size=1, max_size=5), SAVERS, st.data())
def test_in_a_checklist(tasks, save, data):
    def write(done):
        marks = ("x" if number in done and task[2] == " " else task[2] for number, task in enumerate(tasks))
        parts = (
            f"{before}\n{bullet}[{mark}] {text}\n{nested.format(mark)}\n"
            for (before, bullet, _, text, nested), mark in zip(tasks, marks, strict=True)
        )
        return save("".join(parts))

    done = {number for number, task in enumerate(tasks) if task[2] != " "}
    ticks_one_by_one("plan.md", write, done, data.draw(st.permutations(range(len(tasks)))))


@examples(30)
@given(st.lists(st.tuples(WESTERN, JSON), min_size=1, max_size=4), st.sampled_from([None, 2, "\t"]), SAVERS, st.data())
def test_in_stories(stories, indent, save, data):
    def write(done):
        written = [
            {"title": f"Do {title}", "notes": {"passes": False, "more": more}, "passes": number in done}
            for number, (title, more) in enumerate(stories)
        ]
        return save(json.dumps({"passes": False, "userStories": written}, indent=indent, ensure_ascii=False))

    ticks_one_by_one("prd.json", write, set(), data.draw(st.permutations(range(len(stories)))))
