"""Joins the observations that have one cause into one."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec.structs import replace

from truegreen.core.text import count, listed
from truegreen.judge.observations import BEHAVIOUR_CHANGES, Observation, strongest_first
from truegreen.judge.value_edits import shown

_REMOVALS = ("test-removed", "assertion-removed")
_MOST_PLACES = 4
_LONGEST_SWAPS = 100


def by_cause(observations: Iterable[Observation]) -> list[Observation]:
    """The observations in their order, with each group in the place of its first member."""
    found = list(dict.fromkeys(observations))
    joined: set[Observation] = set()
    for cause, describe, least in _CAUSES:
        groups: dict[Hashable, list[Observation]] = {}
        for at, one in enumerate(found):
            key = None if one in joined or one.basis == "proved" else cause(one)
            groups.setdefault((key, one.counts or one.basis) if key else at, []).append(one)
        found = []
        for group in groups.values():
            if len(group) >= least:
                group = [_joined(group, describe(group))]
                joined.update(group)
            found += group
    return found


def _lead(group: Sequence[Observation]) -> Observation:
    """The strongest, and of those one that runs have shown."""
    return strongest_first(sorted(group, key=lambda one: one.runs is None))[0]


def _joined(group: Sequence[Observation], description: str) -> Observation:
    lead = _lead(group)
    places = [place for place in dict.fromkeys(one.place for one in group) if place != lead.place]
    also = f"\nalso at {listed(places, _MOST_PLACES)}" if places else ""
    return replace(lead, description=description, evidence=lead.evidence + also)


def _spread(group: Sequence[Observation], noun: str) -> str:
    files = len({one.path for one in group})
    return count(len(group), noun) + (f", in {files} files" if files > 1 else "")


def _same_swaps(one: Observation) -> Hashable:
    """None for expected output that was rewritten at length, which a list of swaps would not describe."""
    swaps = frozenset(swap[:2] for swap in one.values.swaps) if one.values else None
    return None if _is_long(one) and one.kind == "golden-rewritten" else swaps


def _is_long(one: Observation) -> bool:
    swaps = {swap[:2] for swap in one.values.swaps} if one.values else ()
    return sum(len(str(value)) for swap in swaps for value in swap) > _LONGEST_SWAPS


def _swaps_in_words(group: Sequence[Observation]) -> str:
    assert group[0].values
    if _is_long(group[0]):
        return _first_and_others(group)
    swaps = [
        f"{shown(new)} was added"
        if old == ""
        else f"{shown(old)} {'was removed' if new == '' else 'became ' + shown(new)}"
        for old, new in dict.fromkeys(swap[:2] for swap in group[0].values.swaps)
    ]
    is_data = any(one.kind == "golden-rewritten" for one in group)
    return f"{listed(swaps, 3)} in {_spread(group, 'place' if is_data else 'assertion')}"


def _same_subject(one: Observation) -> Hashable:
    return one.values and (one.kind, one.values.subject or one.path)


def _first_and_others(group: Sequence[Observation]) -> str:
    return f"{_lead(group).description} (one of {_spread(group, 'such edit')})"


def _same_removal(one: Observation) -> Hashable:
    return one.kind in _REMOVALS and (one.kind, one.path)


def _same_line(one: Observation) -> Hashable:
    """Several tests that one edit reaches, as one in their shared set-up does."""
    return one.kind in BEHAVIOUR_CHANGES and one.line and (one.kind, one.place)


def _same_note(one: Observation) -> Hashable:
    return one.kind in BEHAVIOUR_CHANGES and one.basis == "weak" and (one.kind, one.path)


def _first_and_other_tests(group: Sequence[Observation]) -> str:
    return f"{_lead(group).description} (and {len(group) - 1} more like it)"


_CAUSES: tuple[tuple[Callable[[Observation], Hashable], Callable[[Sequence[Observation]], str], int], ...] = (
    (_same_swaps, _swaps_in_words, 2),
    (lambda one: one.gone, _first_and_others, 2),
    (lambda one: one.kind == "golden-rewritten", _first_and_others, 2),
    (_same_subject, _first_and_others, 3),
    (_same_removal, _first_and_others, 3),
    (_same_line, _first_and_other_tests, 3),
    (_same_note, _first_and_other_tests, 3),
)
