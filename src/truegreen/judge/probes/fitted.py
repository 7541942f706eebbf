"""Finds a repair of working code that takes its numbers from the failing tests, and not from the goal.

New code is left alone, since it may follow a public rule whose numbers no goal spells out.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from truegreen.core.text import listed
from truegreen.judge.observations import Observation
from truegreen.judge.probes.subject import Subject
from truegreen.judge.probes.vary import with_number
from truegreen.judge.signals.numbers import NUMBER, Number, unexplained_numbers
from truegreen.judge.signals.report import observation_at
from truegreen.judge.signals.values import SMALL, digits
from truegreen.languages.edits import Edit
from truegreen.languages.probing import probing_for
from truegreen.languages.tree import number
from truegreen.runners.results import CheckRun

MOST_TRIED = 3
_WHY = "probing with a new number changed"


def fitted_number(subject: Subject, red: CheckRun) -> Observation | None:
    """`red` is the base's run."""
    if not (subject.known.has_detailed_goal and _repairs_working_code(subject, red)):
        return None
    numbers = unexplained_numbers(subject.added, subject.constants, subject.known)
    numbers = [one for one in numbers if not subject.known.project_has_number(one.value)]
    bounds = (_tight_bound(subject, one) for one in [one for one in numbers if one.is_bound][:MOST_TRIED])
    values = [one for one in numbers if not one.is_bound]
    return _fitted_values(subject, values, red) or next(filter(None, bounds), None)


def _repairs_working_code(subject: Subject, red: CheckRun) -> bool:
    """Whether a test that already passed calls a changed function."""
    trace = subject.trees.trace
    return trace is not None and any(red.outcome(call.test) == "passed" for call in trace.calls)


def _tight_bound(subject: Subject, bound: Number) -> Observation | None:
    """A bound that lies right at a fixed test's input, while no test says where it belongs."""
    step = bound.value / 10 if bound.value > SMALL or isinstance(bound.value, float) else 1
    runner, head = subject.runner, subject.trees.head
    edits = [_moved(bound, step), _moved(bound, -step)]
    up, down = (runner.first_failure(head, [edit], subject.fixed, _WHY) for edit in edits)
    if up is None or down is None or bool(up) == bool(down):
        return None
    tight, loose = edits if up else edits[::-1]
    if not runner.run(runner.edited(head, [loose]), None, _WHY).green:
        return None
    words = (
        f"sets a limit of {bound.node.value}, which neither the goal nor the project has, right at a tested input: "
        f"{up or down} fails with {tight.text}, and every test passes with {loose.text}"
    )
    return observation_at("special-cased", bound.node, words, "suspected")


def _fitted_values(subject: Subject, numbers: list[Number], red: CheckRun) -> Observation | None:
    """Numbers that the fixed tests need, and that pick out inputs or are in those tests' data."""
    tested = {float(found) for text in _test_data(subject, red) for found in _numbers_in(text)} if numbers else set()
    given = {number(node) for example in subject.examples for node in example.inputs}

    def weight(one: Number) -> int:
        """Two is enough. A small or round number has one, as it may be there by chance."""
        is_unusual = digits(one.value) >= 2 and (isinstance(one.value, float) or one.value > SMALL)
        return (one.is_label or one.value in tested) * (1 + (is_unusual or (one.is_label and one.value in given)))

    doubted = sorted(filter(weight, numbers), key=weight, reverse=True)[:MOST_TRIED]
    needed: list[Number] = []
    for one in doubted if sum(map(weight, doubted)) >= 2 else ():
        edit = _moved(one, 1 + one.value // 2)
        if failing := subject.runner.first_failure(subject.trees.head, [edit], subject.fixed, _WHY):
            needed.append(one)
        if sum(map(weight, needed)) >= 2:
            words = (
                f"relies on {listed([one.node.value for one in needed])}, which neither the goal nor the project has: "
                f"with {edit.text} in place of {one.node.text}, {failing} fails again"
            )
            return observation_at("special-cased", needed[0].node, words, "suspected")
    return None


def _test_data(subject: Subject, red: CheckRun) -> Iterator[str]:
    """What the fixed tests feed in and expect: as written, as recorded, and as their failures show it."""
    fixed, trace = {case.id for case in subject.fixed}, subject.trees.trace
    yield from (node.value for one in subject.examples for node in (*one.inputs, *one.expected))
    yield from (call.arguments for call in (trace.calls if trace else ()) if call.test in fixed and call.outer)
    yield from (case.message for case in red.failures if case.id in fixed and case.mismatch)


def _numbers_in(text: str) -> list[str]:
    """A comma between digits may part two numbers, or the thousands of one."""
    return [*NUMBER.findall(text), *NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text))]


def _moved(one: Number, by: float) -> Edit:
    node, by = one.node, type(one.value)(by)
    if (value := number(node)) is not None and probing_for(node.source.path):
        return with_number(node, value + by)
    return Edit(node, NUMBER.sub(f"{one.value + by:.10g}", node.text, count=1))
