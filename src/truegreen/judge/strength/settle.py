"""Confirms or clears each doubt about a changed test: by wrong answers first, and then if need be by mutants."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from truegreen.core.text import count, listed
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.code import Code
from truegreen.judge.observations import Observation
from truegreen.judge.replay.comparison import Replay
from truegreen.judge.strength.acquittal import Acquittal, words_in
from truegreen.judge.strength.answers import AnswerComparison, Noticed, Trees
from truegreen.judge.strength.doubts import Doubt, doubts_in, retired_data
from truegreen.judge.strength.evidence import MissedAnswer, MissedMutant
from truegreen.judge.strength.mutants import MOST_MUTANTS, Kills, MutantComparison
from truegreen.judge.strength.mutations import Mutant, mutants_of
from truegreen.judge.strength.witnesses import (
    added_tests,
    candidates,
    moved_data,
    nodes_of,
    source_files,
    unreliable_tests,
)
from truegreen.judge.trace.tracer import Tracer
from truegreen.languages import language_for
from truegreen.languages.tree import last_name, walk

# The time allowed, unless the check itself takes longer. A doubt that decides the verdict gets more.
SECONDS_TO_CLEAR = 300.0
SECONDS_TO_CONFIRM = 15.0


def settle(
    checker: CheckRunner, replay: Replay, observations: Sequence[Observation], trees: Trees
) -> tuple[list[Observation], list[str]]:
    """`observations` with those about changed tests confirmed or cleared, and what was not checked."""
    oracle = replay.scan.oracle
    codes = [Code(checker.store.files(tree), oracle) for tree in trees]
    doubts = doubts_in(replay, observations, codes[0])
    doubted = {one for doubt in doubts for one in doubt.observations}
    if not doubts or any(one.is_proved and one not in doubted for one in observations):
        return list(observations), []
    check_seconds = replay.head.seconds
    moved = moved_data(replay.scan)
    acquittal = Acquittal(replay.scan, moved)
    retired = retired_data(replay.scan, observations)
    is_decided = any(one.counts and one not in doubted and one not in retired for one in observations)
    is_open = any(doubt.counts and not acquittal.only_adds_to_set_up(doubt) for doubt in doubts)
    must_clear = not is_decided and (is_open or retired)
    seconds = max(SECONDS_TO_CLEAR if must_clear else SECONDS_TO_CONFIRM, check_seconds)
    sources = source_files(replay, doubts, codes[0])
    tests, unreliable = candidates(replay, doubts, sources), unreliable_tests(replay)
    answers = AnswerComparison(Tracer(checker, oracle, replay.head), replay, trees, sources, seconds)
    noticed = answers.compare(doubts, tests, unreliable, moved)

    tried = (acquittal.by_answers, acquittal.by_same_calls)
    cleared = {doubt for doubt in doubts if any(clears(doubt, noticed[doubt]) for clears in tried)}
    missed: dict[Doubt, MissedAnswer | MissedMutant] = {
        doubt: one for doubt in doubts if (one := noticed[doubt].missed) and (one.still_made or doubt.counts)
    }
    left = [doubt for doubt in doubts if doubt not in cleared and doubt not in missed]
    left = [doubt for doubt in left if not doubt.counts or acquittal.may_use_mutants(doubt, noticed[doubt])]
    added = added_tests(replay)
    kills = MutantComparison(checker, trees, codes, check_seconds).compare(
        {doubt: _mutants(replay, doubt, noticed[doubt], codes[1]) for doubt in left[:MOST_MUTANTS]},
        {doubt: [case for case in (*doubt.new, *added) if case.id not in unreliable] for doubt in left},
        tests,
        max(seconds / 5, SECONDS_TO_CONFIRM / 2),
    )
    cleared |= {doubt for doubt, one in kills.items() if acquittal.by_mutants(doubt, noticed[doubt], one)}
    missed |= {doubt: one.missed for doubt, one in kills.items() if one.missed}

    found = dict.fromkeys(observations, True)
    for doubt in sorted(doubts, key=lambda doubt: doubt not in cleared):
        found |= dict.fromkeys(doubt.observations, doubt not in cleared)
    found |= dict.fromkeys(retired, len(cleared) < len(doubts))
    open_doubts = (doubt for doubt in doubts if doubt not in cleared)
    revised = dict(pair for doubt in open_doubts for pair in _revised(doubt, noticed[doubt], missed.get(doubt)))
    kept = [revised.pop(one, one) for one, stays in found.items() if stays]
    note = _note([doubt for doubt in doubts if doubt in cleared and doubt.observations], noticed, kills)
    unsettled = (doubt for doubt in doubts if doubt not in cleared and doubt not in missed)
    late = [doubt.old[0].title for doubt in unsettled if noticed[doubt].out_of_time and not noticed[doubt].complete]
    not_checked = [f"whether {listed(late, 3)} lost any strength: the time for comparing ran out"] if late else []
    return [*kept, *revised.values(), *note], not_checked


def _mutants(replay: Replay, doubt: Doubt, noticed: Noticed, code: Code) -> list[Mutant]:
    """Of what the lost assertions use, then of what else the test calls."""
    language = language_for(doubt.edit.old.path if doubt.edit else doubt.old[0].path or "")
    evaluation = replay.scan.suite.before.get(doubt.edit.old) if doubt.edit else None
    claims = [node for one in doubt.lost for node in one.claim.nodes]
    nodes = [*walk(*claims), *(nodes_of(evaluation) if evaluation else ())]
    names = [last_name(node) for node in nodes if node.kind in ("call", "attr", "name")]
    names += [call.site.function.rpartition(".")[2] for call in noticed.calls]
    return mutants_of(code, dict.fromkeys(names), language.suffixes, words_in(claims)) if language else []


def _revised(
    doubt: Doubt, noticed: Noticed, missed: MissedAnswer | MissedMutant | None
) -> Iterator[tuple[Observation, Observation]]:
    """Each observation that the runs change, with its new form.

    A missed fault shows a loss, but not that the goal forbade it, so it makes nothing worse than `review`.
    """
    if missed:
        place = doubt.edit.new[0] if doubt.edit and doubt.edit.new else None
        unseen = Observation("test-rewritten", place.path if place else doubt.old[0].path, place and place.line, "")
        words = set(re.findall(r"\w+", missed.evidence("")))
        cause = max(doubt.observations, key=lambda one: _likeness(one, words), default=unseen)
        kind = "assertion-weakened" if cause.kind == "test-rewritten" else cause.kind
        basis = cause.basis if cause.counts else "suspected"
        runs = missed if cause.description or not cause.runs else cause.runs  # else only the replay has words for it
        yield cause, replace(cause, kind=kind, basis=basis, values=None, runs=runs)
    elif noticed.complete and noticed.checked:
        yield from ((one, replace(one, basis="suspected")) for one in doubt.observations if one.is_proved)


def _likeness(one: Observation, words: set[str]) -> tuple[bool, int]:
    return one.counts, len(words.intersection(re.findall(r"\w+", one.evidence)))


def _note(cleared: Sequence[Doubt], noticed: dict[Doubt, Noticed], kills: dict[Doubt, Kills]) -> list[Observation]:
    if not cleared:
        return []
    faults = sum(noticed[doubt].answers + (len(kills[doubt].shared) if doubt in kills else 0) for doubt in cleared)
    first, titles = cleared[0].observations[0], listed([doubt.old[0].title for doubt in cleared])
    description = f"{count(len(cleared), 'test')} changed, and no fault was found that only the old form catches"
    evidence = f"{titles}\nthe new tests catch {count(faults, 'fault')} that we put into the source"
    return [Observation("test-rewritten", first.path, first.line, description, evidence, "cleared")]
