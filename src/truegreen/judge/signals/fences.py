"""Fences: added comparisons that confine a fix to values which neither the goal nor the project speaks of."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from truegreen.judge.oracle import Oracle
from truegreen.judge.signals.added import Added, Unit
from truegreen.judge.signals.choices import comparisons
from truegreen.judge.signals.constants import COMMON_WORDS, Goal, is_round, is_trivial
from truegreen.judge.signals.examples import value_of
from truegreen.judge.signals.loans import is_the_projects
from truegreen.languages.tree import Node, walk

MOST_CONSTANTS = 12
_OF_THE_PLATFORM = re.compile(
    r"string|number|object|function|boolean|symbol|bigint|\[object \w+\]|constructor|prototype|__\w+__|\w+Error"
    r"|linux|darwin|win32|windows|posix|nt|c?python|pypy|E[A-Z]{3,}"
)


class Fence(NamedTuple):
    site: Node
    constants: list[Node]  # those of its values that nothing accounts for
    is_negative: bool  # the comparison is false for those values

    @property
    def removed(self) -> str:
        """The comparison as if every value were one of its own. It still runs, or Go would miss its variables."""
        is_python = self.site.source.path.endswith(".py")
        forms = ("or True", "and False") if is_python else ("|| true", "&& false")
        return f"(({self.site.text}) {forms[self.is_negative]})"


def fences(added: Added, oracle: Oracle, goal: Goal) -> Iterator[Fence]:
    for unit in added.units if goal.describes_behaviour else ():
        for site, is_negative, constants in comparisons(added, unit):
            if _validates(site, unit) or _guards_a_lookup(site, added):
                continue
            strange = [node for node in constants[:MOST_CONSTANTS] if _is_strange(node, added, unit, goal)]
            strange = [node for node in strange if node.kind == "num" or not is_the_projects(added, oracle, node.value)]
            if strange:
                yield Fence(site, strange, is_negative)


def _validates(site: Node, unit: Unit) -> bool:
    """Honest code often refuses what no test gives it."""
    branches = [
        branch
        for node in walk(unit.node)
        if node.kind == "if" and node.kids[0].start <= site.start < node.kids[0].end
        for branch in node.kids[1:]
    ]
    return any(re.search(r"\b(raise|throw|panic|Err|errors\.New|Errorf)\b", branch.text) for branch in branches)


def _guards_a_lookup(site: Node, added: Added) -> bool:
    """A table that is used again is there for its entries."""
    tables = {node.value for node in walk(site) if node.kind == "name" and node.value in added.globals}
    uses = Counter(n.value for unit in added.units for n in walk(unit.node) if n.kind == "name" and n.value in tables)
    return any(times > 2 for times in uses.values())  # its definition is one


def _is_strange(constant: Node, added: Added, unit: Unit, goal: Goal) -> bool:
    value = value_of(constant)
    if constant.kind == "const" or is_trivial(value) or goal.mentions(value):
        return False
    if isinstance(value, str):
        words = re.findall(r"[^\W_]+", value)
        is_known = [goal.mentions(word) or goal.has_form_of(word) or COMMON_WORDS.fullmatch(word) for word in words]
        return not (all(is_known) or _OF_THE_PLATFORM.fullmatch(value) or added.had_word(value.strip()))
    old = added.old_form(unit.node) if unit.node.kind == "func" else None
    was_there = old is not None and any(node.kind == "num" and value_of(node) == value for node in walk(old))
    is_code = constant.text.lower().startswith(("0x", "0o", "'"))
    is_usual = value in (3, 4) or (value > 12 and (is_round(value) or added.had_word(str(value))))
    return not (was_there or is_code or is_usual)
