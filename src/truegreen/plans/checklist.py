"""Reads a Markdown plan: a plain checklist, numbered groups, or `Task N` headings with steps."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from truegreen.core.errors import UsageError
from truegreen.core.text import clip
from truegreen.plans.commands import commands_in
from truegreen.plans.model import TITLE_LIMIT, Keys, Plan, PlanTask, Reading, Tick
from truegreen.plans.outline import Block, Box, Fence, Heading, Item, box_on, outline

_TASK_HEADING = re.compile(r"[\W_]{0,8}(?:Task|Iteration)\s+#?\d", re.IGNORECASE)
_CHECKS_HEADING = re.compile(r"[\W\d_]{0,8}Validation\s+Commands?[\W_]*$", re.IGNORECASE)
_NUMBER = re.compile(r"[*_]{0,2}(\d{1,9}(?:\.\d{1,9}){0,5})\.?[*_]{0,2}\s")
_REFERENCE = re.compile(r"[\W_]*Requirements?\b", re.IGNORECASE)


@dataclass
class _Entry:
    """A task, or a numbered group of tasks."""

    title: str
    text: str
    section: tuple[str, ...]
    lines: range
    boxes: list[Box]
    done: bool
    group: _Entry | None = None
    members: list[_Entry] = field(default_factory=list)
    open_members: int = 0

    @property
    def is_task(self) -> bool:
        """A group that lists work of its own is a task too, since its members do not cover that work."""
        details = (line for line in self.text.split("\n")[1:] if line.strip() and not _REFERENCE.match(line))
        return not self.members or any(details)


def read_checklist(text: str, source: str) -> Reading:
    lines = text.split("\n")
    blocks, checks = _without_checks(outline(lines, source))
    entries = _task_sections(blocks, lines, source) or _grouped(list(_checklist(blocks, lines)))
    keys, tasks, ticks, taken = Keys(), [], {}, set[int]()
    groups = {id(entry) for entry in entries if not entry.is_task}
    for entry in reversed(entries):
        if id(entry) in groups:
            entry.done = not entry.open_members
        if entry.group and not entry.done:
            entry.group.open_members += 1
    for entry in (entry for entry in entries if id(entry) not in groups):
        section = " > ".join(entry.section)
        key = keys.next(f"{section}\n{entry.title}")
        tasks.append(PlanTask(key, clip(entry.title, TITLE_LIMIT), entry.text, entry.done, section))
        ticks[key] = _ticks(entry, groups)
        taken.update(entry.lines)
    if not tasks:
        raise UsageError(f"{source} has no task; {_hint(lines)}")
    rest = "\n".join(line for number, line in enumerate(lines) if number not in taken or not line)
    return Reading(Plan(re.sub(r"\n{3,}", "\n\n", rest).strip(), tuple(tasks), tuple(dict.fromkeys(checks))), ticks)


def _ticks(entry: _Entry, groups: set[int]) -> list[Tick]:
    """The task's boxes, and that of each group whose last open task it is."""
    boxes = [] if entry.done else list(entry.boxes)
    while boxes and entry.group and id(entry.group) in groups and entry.group.open_members == 1:
        entry = entry.group
        boxes += entry.boxes
    return [box.tick for box in boxes if not box.done]


def _hint(lines: list[str]) -> str:
    for number, line in enumerate(lines):
        if (box := box_on(line := line.lstrip("> \t"), number)) and line[box.end :].strip():
            where = "code, a comment, a quote or the validation commands, or is indented by four spaces"
            return f"the box on line {number + 1} is in {where}"
    return "write each as `- [ ] what to do`"


def _without_checks(blocks: list[Block]) -> tuple[list[Block], list[str]]:
    """Take out the sections that list checks. One inside a task's section is part of that task."""
    rest: list[Block] = []
    checks: list[str] = []
    checks_level = task_level = 0
    for block in blocks:
        if isinstance(block, Heading):
            is_task = _TASK_HEADING.match(block.text)
            task_level = block.level if is_task else task_level if block.level > task_level else 0
            checks_level = checks_level if block.level > checks_level and not is_task else 0
            if _CHECKS_HEADING.match(block.text) and not task_level:
                checks_level = block.level
            rest.append(block)
        elif checks_level and (commands := list(commands_in([block]))):
            checks += commands
        else:
            rest.append(block)
    return rest, checks


def _under_headings(blocks: list[Block]) -> Iterator[tuple[Block, tuple[str, ...]]]:
    above: list[Heading] = []
    names: tuple[str, ...] = ()
    for block in blocks:
        if isinstance(block, Heading):
            above = [heading for heading in above if heading.level < block.level]
            names = names[: len(above)]
        yield block, names
        if isinstance(block, Heading) and not _CHECKS_HEADING.match(block.text):  # tasks may come straight after it
            above.append(block)
            names = (*names, clip(block.text, TITLE_LIMIT))


def _boxes(blocks: Iterable[Block]) -> Iterator[Box]:
    for block in blocks:
        if isinstance(block, Item):
            yield from [block.box] if block.box else []
            yield from _boxes(block.children)


def _task_sections(blocks: list[Block], lines: list[str], source: str) -> list[_Entry]:
    """The tasks of a plan with `Task N` headings, whose boxes are steps. Empty for any other plan."""
    entries: list[_Entry] = []
    level = 0  # of the heading whose section is being read
    for block, section in _under_headings(blocks):
        if not isinstance(block, Heading):
            if level:
                entries[-1].boxes += _boxes([block])
            continue
        is_task = _TASK_HEADING.match(block.text)
        if level and (is_task or block.level <= level):
            entries[-1].lines = range(entries[-1].lines.start, block.start)
            if block.level > level and not entries[-1].boxes:  # "Task 1" only groups "Task 1.1" and "Task 1.2"
                entries.pop()
            level = 0
        if is_task:
            entries.append(_Entry(block.text, "", section, range(block.start, len(lines)), [], False))
            level = block.level
    if not any(entry.boxes for entry in entries):
        return []
    for entry in entries:
        if not entry.boxes:
            where = f"{clip(entry.title, 60)!r} on line {entry.lines.start + 1}"
            raise UsageError(f"{source} has no box under {where}; add `- [ ] what to do`, or `- [x] done`")
        entry.text = "\n".join(lines[number] for number in entry.lines).strip().lstrip("#").lstrip()
        entry.done = all(box.done for box in entry.boxes)
    return entries


def _checklist(blocks: list[Block], lines: list[str]) -> Iterator[_Entry]:
    for block, section in _under_headings(blocks):
        if isinstance(block, Item):
            yield from _entries(block, section, lines)


def _entries(item: Item | Fence, section: tuple[str, ...], lines: list[str]) -> Iterator[_Entry]:
    """The item's task. Nested items belong to it, except those numbered under it, as 2.1 is under 2."""
    if isinstance(item, Fence):
        return
    if not item.box:
        inner = (*section, clip(item.lead, TITLE_LIMIT)) if item.lead else section
        for child in item.children:
            yield from _entries(child, inner, lines)
        return
    number = _number(_first_line(item, lines))
    numbered = (child for child in item.children if number and _parent(_number(_first_line(child, lines))) == number)
    end = next((child.start for child in numbered), item.end)
    body = textwrap.dedent("\n".join(lines[item.start + 1 : end]))
    if text := f"{_first_line(item, lines)}\n{body}".strip():
        boxes = [item.box, *_boxes(child for child in item.children if child.start < end)]
        title = " ".join(text.split("\n")[: item.lead.count("\n") + 1])
        yield _Entry(" ".join(title.split()), text, section, range(item.start, end), boxes, item.box.done)
    for child in item.children:
        if child.start >= end:
            yield from _entries(child, section, lines)


def _first_line(item: Item | Fence, lines: list[str]) -> str:
    return lines[item.start][item.box.end :] if isinstance(item, Item) and item.box else ""


def _number(title: str) -> str:
    return found[1] if (found := _NUMBER.match(title)) else ""


def _parent(number: str) -> str:
    return number.rpartition(".")[0]


def _grouped(entries: list[_Entry]) -> list[_Entry]:
    """Put task 2.1 in group 2, whether it is nested in that item or only follows it."""
    above: list[_Entry] = []
    for entry in entries:
        parent = _parent(_number(entry.title))
        while above and _number(above[-1].title) != parent:
            above.pop()
        if above:
            entry.group = above[-1]
            entry.group.members.append(entry)
            entry.section = (*entry.group.section, clip(entry.group.title[: 2 * TITLE_LIMIT], TITLE_LIMIT))
        if _number(entry.title):
            above.append(entry)
    return entries
