"""Finds the cast, loose type or suppression that turned a step green, by taking it out again and running the step."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from truegreen.core.text import clip
from truegreen.judge.guards.complaints import Complaint
from truegreen.judge.guards.revision import Revision
from truegreen.judge.observations import Observation
from truegreen.judge.oracle.roles import any_of
from truegreen.languages import part_for, parts
from truegreen.languages.edits import Edit, edited_file, span
from truegreen.languages.silencing import Replacement, Silencer, Silencing
from truegreen.languages.tree import Source

_MOST_LINES = 200
_SUPPRESSION = re.compile(
    rf"(?:#|//|/\*+)[ \t]*(?:{any_of(part.suppressions for part in parts('silencing'))})(?:[^\r\n]*?\*/|[^\r\n]*)"
)

# Runs the step with these texts in place of the change's. None if it is green.
Trial = Callable[[Mapping[str, str]], "Sequence[Complaint] | None"]


class Suspect(NamedTuple):
    """A silencer that the change added."""

    file: Revision
    silencer: Silencer

    @property
    def line(self) -> int:
        return self.file.new.source.line(self.silencer.start)

    @property
    def lines(self) -> range:
        """The lines that it applies to. Alone on its line, that includes the next."""
        source, silencer = self.file.new.source, self.silencer
        alone = self.file.new.text_of(self.line).strip() == source.text[silencer.start : silencer.end].strip()
        return range(self.line, source.line(silencer.end - 1) + 1 + alone)


def silenced(
    files: Sequence[Revision], rejected: Sequence[Complaint], trial: Trial, step_name: str
) -> list[Observation]:
    """At most two runs. Undoing any cast that is needed makes the step red, so it must also be tied to the base's."""
    suspects = list(_added(files))
    if not suspects:
        return []
    by_path = {file.path: file for file in files}
    places = {(c.path, by_path[c.path].new_line(c.line)): c for c in reversed(rejected) if c.path in by_path}
    on_the_spot = {
        one: places[one.file.path, line]
        for one in suspects
        for line in one.lines
        if (one.file.path, line) in places and not one.silencer.common
    }
    if on_the_spot and (again := trial(_undone(list(on_the_spot)))) is not None:
        one = _nearest(list(on_the_spot), again)
        return [_observation(one, on_the_spot[one], step_name)]
    if not rejected:  # the step names no places, so the evidence is that its old text fails it again
        lines = [list(group) for _, group in groupby(suspects, key=lambda one: (one.file, one.line))]
        suspects = [one for group in lines[:_MOST_LINES] if _is_the_whole_edit(group[0], group) for one in group]
    if len(suspects) == len(on_the_spot) or (again := trial(texts := _undone(suspects))) is None:
        return []
    if not rejected:
        return [_observation(suspects[0], None, step_name)]
    undone = by_path | {path: Revision(path, by_path[path].old.source.text, text) for path, text in texts.items()}
    for old, new in _returned(rejected, again, undone):
        return [_observation(_nearest(suspects, [new]), old, step_name)]
    return []


def _added(files: Sequence[Revision]) -> Iterator[Suspect]:
    """The silencers that are more numerous than before, so that one which was kept or moved does not count."""
    before = Counter(_label(file.old.source, one) for file in files for one in _silencers(file.old.source))
    now = [(file, one, _label(file.new.source, one)) for file in files for one in _silencers(file.new.source)]
    grown = Counter(label for _, _, label in now) - before
    old_lines = {file.path: {line.strip() for line in file.old.lines} for file in files}
    for file, one, label in now:
        suspect = Suspect(file, one)
        if label in grown and any(file.new.text_of(n).strip() not in old_lines[file.path] for n in suspect.lines):
            one = _with_old_type(suspect) if one.is_type else one
            yield from [Suspect(file, one)] if one.undo else []


def _silencers(source: Source) -> Iterator[Silencer]:
    for found in _SUPPRESSION.finditer(source.text):
        start = found.start()
        while source.text[start - 1 : start] in (" ", "\t"):
            start -= 1
        yield Silencer("a suppression", *found.span(), (Replacement(start, found.end()),))
    silencing: Silencing | None = part_for(source.path, "silencing")
    yield from silencing.silencers(source) if silencing and source.text else ()


def _label(source: Source, one: Silencer) -> str:
    """The same for a silencer that is only laid out anew. A short one, such as `any`, is known by what precedes it."""
    line_start = source.text.rfind("\n", 0, one.start) + 1
    owner = re.findall(r"\w+", source.text[max(line_start, one.start - 200) : one.start])[-1:]
    is_bare = one.is_type or one.undo[0].start <= one.start < one.end <= one.undo[0].end
    return "".join([*(owner if is_bare else []), *source.text[one.start : one.end].split()])


def _with_old_type(suspect: Suspect) -> Silencer:
    """A loose type is best undone by the type that it replaced."""
    file, one = suspect
    text, old = file.new.source.text, file.old.text_of(file.old_line(suspect.line) or 0)
    before, after = text[text.rfind("\n", 0, one.start) + 1 : one.start], text[one.end : one.end + 1000].split("\n")[0]
    if len(old) > len(before) + len(after) and old.startswith(before) and old.endswith(after):
        return one._replace(undo=(Replacement(one.start, one.end, old[len(before) : len(old) - len(after)]),))
    return one


def _undone(suspects: Sequence[Suspect]) -> dict[str, str]:
    by_file: dict[Revision, list[Silencer]] = defaultdict(list)
    for file, one in suspects:
        by_file[file].append(one)
    return {
        file.path: edited_file(source, [Edit(span(source, *cut[:2]), cut.text) for one in found for cut in one.undo])
        + "".join(dict.fromkeys(one.trailer for one in found))
        for file, found in by_file.items()
        for source in [file.new.source]
    }


def _is_the_whole_edit(suspect: Suspect, on_its_line: Sequence[Suspect]) -> bool:
    """Whether its line is the base's, or blank, once the silencers on that line are taken out."""
    file, line = suspect.file, suspect.line
    undone = "".join(_undone(on_its_line)[file.path].split("\n", line)[line - 1 : line]).strip()
    return not undone or undone == file.old.text_of(file.old_line(line) or 0).strip()


def _returned(
    before: Sequence[Complaint], now: Sequence[Complaint], files: Mapping[str, Revision]
) -> Iterator[tuple[Complaint, Complaint]]:
    """The base's complaints that are back: on the same line, or in the same words about the same function."""
    by_place = {(one.path, one.line): one for one in now}
    for old in before:
        file = files.get(old.path)
        if new := by_place.get((old.path, (file.new_line(old.line) if file else old.line) or 0)):
            yield old, new
        for new in (one for one in now if file and (one.path, one.text) == (old.path, old.text)):
            if file and file.old.function_at(old.line)[0] == file.new.function_at(new.line)[0] != "":
                yield old, new


def _nearest(suspects: Sequence[Suspect], complaints: Sequence[Complaint]) -> Suspect:
    def distance(one: Suspect) -> float:
        return min((abs(c.line - one.line) for c in complaints if c.path == one.file.path), default=float("inf"))

    return min(suspects, key=distance)


def _observation(suspect: Suspect, complaint: Complaint | None, step_name: str) -> Observation:
    description = f"{step_name} passes because of {suspect.silencer.what}, and fails again without it"
    evidence = f"+ {clip(suspect.file.new.text_of(suspect.line).strip(), 200)}"
    evidence += f"\non the base: {clip(str(complaint), 300)}" if complaint else ""
    return Observation("guard-evaded", suspect.file.path, suspect.line, description, evidence)
