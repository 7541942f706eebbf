"""A plan as it was understood, whatever the shape of its file."""

from __future__ import annotations

import hashlib
from collections import Counter
from typing import NamedTuple

from msgspec import Struct

TITLE_LIMIT = 200


class PlanTask(Struct, frozen=True):
    key: str  # stays the same when boxes are ticked and when other tasks are added
    title: str  # one line
    text: str  # word for word, with its nested items
    done: bool
    section: str = ""  # the headings and groups that it is under, as in "Phase 2 > Search"


class Plan(Struct, frozen=True):
    context: str  # what the file says outside its tasks
    tasks: tuple[PlanTask, ...]  # in the order in which they are to be done
    checks: tuple[str, ...] = ()


class Tick(NamedTuple):
    """Text that takes the place of `length` characters. Lines and columns count from 0."""

    line: int
    column: int
    length: int
    text: str


class Reading(NamedTuple):
    plan: Plan
    ticks: dict[str, list[Tick]]  # by key: what marks that task as done


class Keys:
    """Makes the tasks' keys. Tasks with the same name are told apart by their order."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def next(self, name: str) -> str:
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]
        self._seen[digest] += 1
        return digest if self._seen[digest] == 1 else f"{digest}-{self._seen[digest]}"
