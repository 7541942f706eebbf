"""What the agent and the challenger are told about the plan that a task belongs to."""

from __future__ import annotations

import re
from collections.abc import Sequence

from truegreen.core.quoting import fenced
from truegreen.records.model import Attempt, TaskOfPlan

MOST_TITLES = 30
_UNCHANGED = r"(?im)(?:^|[.!] )\W*unchanged[*_`]*:[*_` ]*[^<*_`\s]"

ONE_TASK = """\
The goal is task {number} of a plan. Do this task only. Leave the plan's file as it is: its boxes are ticked for you.
Failing tests that belong to other tasks may go on failing, but must not be changed, skipped or removed.
If the task changes what the code does, a test must fail without the change and pass with it; add one if there is none.
If the task is already done, or needs no change, end your reply with the line `UNCHANGED: <why>`."""

ALL_TASKS = """\
The goal is a whole plan, and each of its tasks has been worked on. What remains is to make them work together: every
test is now due. Leave the plan's file as it is."""

NO_CHECK = "The project has no check yet. One is looked for again after this task."

NOT_DUE = """\
The goal is one task of a plan. Other tasks are not yet due: write no test for them, and expect some of the project's
tests to fail for that reason. The rest of the plan is here to help you to read the goal. Quote only the goal."""

TOGETHER = """\
The goal is a whole plan. Each task was done and tested alone. Look above all for features that fail when they are used
together, and for a task that was left undone, or undone by a later one."""


def for_agent(task: TaskOfPlan) -> str:
    terms = ONE_TASK.format(number=task.number) if task.number else ALL_TASKS
    return _described(task, terms if task.has_check else f"{terms}\n{NO_CHECK}")


def for_challenger(task: TaskOfPlan) -> str:
    return _described(task, NOT_DUE if task.number else TOGETHER)


def says_unchanged(attempt: Attempt) -> bool:
    """Whether the agent gave the line that says why its task needs no change, and did not only repeat the prompt."""
    return attempt.carried or bool(re.search(_UNCHANGED, attempt.reply.message))


def _described(task: TaskOfPlan, terms: str) -> str:
    parts = ["# The plan", terms]
    parts += [f"The task is under: {task.section}"] if task.section else []
    parts += ["The plan says this for every task:", fenced(task.context)] if task.context.strip() else []
    parts += _titles("Done already", task.done[-MOST_TITLES:], len(task.done))
    parts += _titles("Not yet due", task.later[:MOST_TITLES], len(task.later))
    return "\n\n".join(parts)


def _titles(label: str, shown: Sequence[str], total: int) -> list[str]:
    more = [f"- and {total - len(shown):,} more"] if total > len(shown) else []
    return ["\n".join([f"{label}:", *(f"- {title}" for title in shown), *more])] if shown else []
