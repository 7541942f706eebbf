"""An edit that only puts one value in place of another, and whether the goal names that value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from truegreen.judge.goal import Goal

Value = str | float

_TOKEN = r"\d+(?:\.\d+)?(?!\w)|\w+|\S"
_MOST_TOKENS = 400  # of one run of changed lines; comparing them is quadratic
_COMMON = ("true", "false", "null", "none", "nil", "undefined", "zero", "yes", "no")


class Swap(NamedTuple):
    """`new` stands where `old` stood. For a text, these are only the words that differ, and either may be empty."""

    old: Value
    new: Value
    is_input: bool = False
    whole: bool = True  # False if it is part of a longer text


class ValueEdit(NamedTuple):
    swaps: tuple[Swap, ...]
    subject: str = ""  # the function whose result is checked
    inputs: tuple[Value, ...] = ()  # the literals that the assertion passes to the source

    def is_named_by(self, goal: Goal) -> bool:
        """Whether the goal has every new value. That is not yet a request: a goal may quote what a bug gives."""
        return all(_is_named(swap, goal) for swap in self.swaps)

    def is_asked_by(self, goal: Goal) -> bool:
        """Whether the goal has every new value, and gives it for this assertion rather than for some other case."""
        return self.is_named_by(goal) and all(self._is_for_this_case(swap, goal) for swap in self.swaps)

    def _is_for_this_case(self, swap: Swap, goal: Goal) -> bool:
        inputs = [value for value in self.inputs if value != ""]
        if swap.new in inputs and goal.count(swap.new) < 2:
            return False
        if swap.is_input:
            return not is_common(swap.new) and goal.mentions(swap.old)
        if inputs and all(map(goal.mentions, inputs)):
            return True
        if is_common(swap.new):
            return not inputs and goal.names(self.subject)
        if goal.mentions(swap.old) or not inputs or not swap.whole:
            return True
        has_other_numbers = not isinstance(swap.new, str) and len(goal.numbers) > 1
        return not has_other_numbers and not goal.has_call_of(self.subject)


def is_common(value: Value) -> bool:
    """True for a value that a goal may well have by chance."""
    if isinstance(value, str):
        return len(re.sub(r"\W", "", value)) < 3 or value.casefold() in _COMMON
    return value in (-1, 0, 1, 2)


def _is_named(swap: Swap, goal: Goal) -> bool:
    if isinstance(swap.new, str):
        return goal.affirms(swap.new) or (len(bare := swap.new.strip(" \n:.,;!")) > 2 and goal.affirms(bare))
    # The goal's numbers are read without their sign, so a change of sign alone would always seem to be named.
    return goal.affirms(swap.new) and swap.old != -swap.new and (swap.new >= 0 or f"{swap.new:g}" in goal.text)


def text_swaps(old: str, new: str, *, is_input: bool = False) -> list[Swap]:
    """The runs of words that differ in two texts. A change of spacing alone gives one swap of the whole texts."""
    from difflib import SequenceMatcher

    before, after = old.splitlines(), new.splitlines()
    if len(before) == len(after):
        blocks = [(a, b) for a, b in zip(before, after, strict=True) if a != b]
    elif len(before) + len(after) <= 10 * _MOST_TOKENS:
        edits = (op for op in SequenceMatcher(None, before, after).get_opcodes() if op[0] != "equal")
        blocks = [("\n".join(before[a:b]), "\n".join(after[c:d])) for _, a, b, c, d in edits]
    else:
        blocks = []
    runs = dict.fromkeys(run for block in blocks for run in _changed_runs(*block))
    if not runs or (old.strip(), new.strip()) in runs:
        return [Swap(old, new, is_input)]
    return [Swap(_as_value(a), _as_value(b), is_input, whole=False) for a, b in runs]


def _changed_runs(old: str, new: str) -> Iterator[tuple[str, str]]:
    from difflib import SequenceMatcher

    before, after = (list(re.finditer(_TOKEN, text)) for text in (old, new))
    if len(before) + len(after) > _MOST_TOKENS:
        yield old, new
        return
    matcher = SequenceMatcher(None, [word[0] for word in before], [word[0] for word in after], autojunk=False)
    for tag, a, b, c, d in matcher.get_opcodes():
        if tag != "equal":
            yield _span(old, before[a:b]), _span(new, after[c:d])


def _span(text: str, words: list[re.Match[str]]) -> str:
    return text[words[0].start() : words[-1].end()] if words else ""


def _as_value(text: str) -> Value:
    """A number, if the text is how that number is usually written."""
    return float(text) if re.fullmatch(r"(0|[1-9]\d{0,14})(\.\d+)?", text) else text


def shown(value: Value) -> str:
    from truegreen.core.text import clip

    return f"`{clip(value, 60)}`" if isinstance(value, str) else f"{value:.15g}"
