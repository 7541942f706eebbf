"""The added numbers that the goal, the project and common use do not account for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from itertools import combinations
from math import isclose
from typing import NamedTuple

from truegreen.judge.goal import Goal
from truegreen.judge.signals.added import Added
from truegreen.judge.signals.constants import Constant
from truegreen.judge.signals.copies import MOST_CONSTANTS
from truegreen.judge.signals.values import Known, digits, is_trivial
from truegreen.judge.testdiff.fold import ORDERINGS
from truegreen.languages.tree import Node

MOST_NUMBERS = 12  # a change with more has a real table
NUMBER = re.compile(r"\d{1,18}(?:\.\d+)?")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_FACTORS = (1, 7, 10, 24, 60, 100, 1000, 1024, 3600, 60_000, 86_400, 10**6, 1024**2, 3_600_000, 86_400_000, 10**9)
_NOT_PLAIN = re.compile(r"(?i)\b0[xob]|'|\b[a-z_]")
_CALENDAR = re.compile(r"(?i)day|month|hour")


class Number(NamedTuple):
    node: Node
    value: float  # without its sign
    is_bound: bool  # something is tested for being above or below it
    is_label: bool  # something is compared with it for equality, or it is in a collection


def unexplained_numbers(added: Added, constants: Sequence[Constant], known: Known) -> list[Number]:
    """Each value once, and none that is a new row of an old table."""
    bounds = dict(_bounds(added))
    from_goal = set(_follow_from(known.goal))
    found: dict[float, Number] = {}
    for one in constants[:MOST_CONSTANTS]:
        node, text = one.node, one.node.value.removeprefix("-")
        # A character's code is no quantity, and a name in an expression is judged where it is defined.
        if one.old_members >= 2 or not NUMBER.fullmatch(text) or (node.kind == "num" and _NOT_PLAIN.search(node.text)):
            continue
        value, comparison = float(text) if "." in text else int(text), bounds.get((node.source.path, node.start))
        line = node.source.text.split("\n", node.line)[node.line - 1] if value <= 24 else ""
        is_calendar = value <= 24 and _CALENDAR.search(f"{line} {comparison.text if comparison else ''}")
        is_known = known.has(value) or any(isclose(value, other) for other in from_goal)
        if not (is_calendar or is_known or _is_common(value)):
            found.setdefault(value, Number(node, value, comparison is not None, one.is_label))
        if len(found) > MOST_NUMBERS:
            return []
    return list(found.values())


def _bounds(added: Added) -> Iterator[tuple[tuple[str, int], Node]]:
    """The place where each bound is written, with the comparison that uses it."""
    for unit, node in added.nodes():
        if node.kind == "op" and node.value in ORDERINGS:
            values = (added.resolve(kid, unit) for kid in node.kids)
            yield from (((one.source.path, one.start), node) for one in values if one.kind == "num")


def _follow_from(goal: Goal) -> Iterator[float]:
    """The goal's numbers, also in other units, as a share, one off, or in a sum or product of two."""
    numbers = [*goal.numbers, *(n for n, word in enumerate(_NUMBER_WORDS.split()) if goal.has_word(word))][:20]
    for n in numbers:
        yield from (one for factor in _FACTORS for one in (n * factor, n / factor))
        yield from ((100 + sign * n) / scale for sign in (1, -1) for scale in (1, 10, 100))
        yield from (n - 1, n + 1)
    for a, b in combinations(numbers, 2):
        yield from (a + b, abs(a - b), a * b)


def _is_common(value: float) -> bool:
    """True for a unit, a power of two or ten, a status code of HTTP and the like."""
    is_power_of_ten = f"{value:.18f}".strip("0.") == "1"
    is_status = any(value == status for status in HTTPStatus)
    return is_trivial(value) or value in (7, 12) or (value >= 15 and not digits(value)) or is_power_of_ten or is_status
