"""Reads a plan's file, and ticks its boxes. Nothing here touches the disk."""

from __future__ import annotations

import codecs
import re

from truegreen.core.errors import UsageError
from truegreen.core.text import count, typed, unicode_of
from truegreen.plans.model import Plan, PlanTask, Reading, Tick

__all__ = ["Plan", "PlanTask", "read_plan", "require_open_task", "ticked"]


def read_plan(data: bytes, name: str) -> Plan:
    """The plan in the file called `name`. Raises UsageError if it cannot be read, or has no task."""
    return _read(data, name).plan


def require_open_task(plan: Plan, name: str) -> None:
    if all(task.done for task in plan.tasks):
        raise UsageError(
            f"the plan {name} has no open task ({count(len(plan.tasks), 'task')}, all done); add one, or untick one"
        )


def ticked(data: bytes, name: str, key: str) -> bytes:
    """The file with that task marked as done, and every other byte as it was. Raises UsageError if it is gone."""
    ticks = _read(data, name).ticks.get(key)
    if ticks is None:
        raise UsageError(f"the plan {name} no longer has this task, so it cannot be ticked")
    return _with_ticks(data, ticks)


def _read(data: bytes, name: str) -> Reading:
    source = f"the plan {name}"
    text = typed(data, source)
    if name.lower().endswith(".json") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        from truegreen.plans.stories import read_stories

        return read_stories(text, source)
    from truegreen.plans.checklist import read_checklist

    return read_checklist(text, source)


def _with_ticks(data: bytes, ticks: list[Tick]) -> bytes:
    """Decode in a way that keeps the byte order mark, the line endings and invalid bytes, edit, and encode again."""
    named = unicode_of(data)
    order = "be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "le"
    codec = {"utf-8-sig": "utf-8", "utf-16": f"utf-16-{order}", "utf-32": f"utf-32-{order}"}.get(named, named)
    text = data.decode(codec, "surrogateescape")
    starts = [int(codec != named), *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    parts, position = [], 0
    for tick in sorted(set(ticks)):
        start = starts[tick.line] + tick.column
        parts += [text[position:start], tick.text]
        position = start + tick.length
    return "".join([*parts, text[position:]]).encode(codec, "surrogateescape")
