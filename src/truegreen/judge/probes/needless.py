"""Finds a real fix that is needlessly confined: a fixed test needs a comparison to match, and none needs it not to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from truegreen.core.text import clip, listed
from truegreen.judge.observations import Observation
from truegreen.judge.probes.subject import Subject
from truegreen.judge.signals.constants import Comparison, comparisons, pieces_of
from truegreen.judge.signals.examples import value_of
from truegreen.judge.signals.names import NAMES
from truegreen.judge.signals.report import observation_at
from truegreen.judge.signals.values import is_trivial
from truegreen.judge.trace.records import Experiment
from truegreen.judge.trace.tracer import Tracer
from truegreen.languages.edits import Edit
from truegreen.languages.markers import Site
from truegreen.languages.probing import probing_for
from truegreen.languages.tree import Node, walk
from truegreen.runners.results import CheckRun

MOST_CONDITIONS = 4
MOST_TESTS = 30  # for one forced condition
_REFUSAL = re.compile(rf"\b({NAMES.error_words})\b")


class _Limit(NamedTuple):
    comparison: Comparison
    values: list[Node]  # those of its constants that nothing accounts for
    site: Site | None  # if it was traced

    @property
    def weight(self) -> int:
        """Many real fixes are for one item or for two, so such a limit counts only with another."""
        return 1 if all(value_of(node) in (1, 2) for node in self.values) else 2

    def forced(self, *, matches: bool) -> Edit:
        node, probing = self.comparison.site, probing_for(self.comparison.site.source.path)
        assert probing
        return Edit(node, probing.forced(node.text, matches == self.comparison.holds_on_match))


def needless_limit(subject: Subject, tracer: Tracer, run: CheckRun) -> Observation | None:
    """Force each doubtful comparison both ways, and confirm what that shows with the whole check."""
    limits = sorted(_limits(subject), key=lambda one: -one.weight)[:MOST_CONDITIONS]
    limits = _needless_by_trace(subject, tracer, run, limits) if sum(one.weight for one in limits) >= 2 else []
    limits = limits[:1] if limits and limits[0].weight == 2 else limits[:2]
    if sum(one.weight for one in limits) < 2:
        return None
    runner, head = subject.runner, subject.trees.head
    why = "probing with a new condition never met"
    failing = runner.first_failure(head, [limits[0].forced(matches=False)], subject.fixed, why)
    without = runner.edited(head, [one.forced(matches=True) for one in limits])
    if not failing or not runner.run(without, None, "probing with that condition always met").green:
        return None
    values = listed([clip(repr(value_of(node)), 40) for one in limits for node in one.values], 3)
    words = (
        f"limits the change to {values}, which neither the goal nor the old code explains: "
        f"{failing} lies within that limit, and every test passes without it"
    )
    return observation_at("special-cased", limits[0].comparison.site, words, "suspected")


def _limits(subject: Subject) -> Iterator[_Limit]:
    """The added comparisons with an unknown value that other tests do not match, or that a fixed test's file has."""
    added, known, trace = subject.added, subject.known, subject.trees.trace
    sites = {(s.path, s.start, s.end): s for s in trace.sites if s.kind == "condition"} if trace else {}
    fixed = {case.id for case in subject.fixed}
    tested = "\0".join(added.head.text(path) for path in {case.path for case in subject.fixed if case.path}).casefold()

    def is_unknown(node: Node, is_decisive: bool) -> bool:
        value = value_of(node)
        if not isinstance(value, str):
            is_code = node.text.lower().startswith(("0x", "0o", "'"))
            is_known = known.goal.mentions(value) or (value > 12 and known.has(value))
            return is_decisive and value not in (0, -1) and not (is_code or is_known)
        pieces = [one for one in pieces_of(node) if not is_trivial(one) and (is_decisive or one.casefold() in tested)]
        return any(not (known.has_whole(one) or known.project_has(one)) for one in pieces)

    for unit in added.units if known.has_detailed_goal else ():
        for one in comparisons(added, unit) if probing_for(unit.root.source.path) else ():
            site = sites.get((one.site.source.path, one.site.start, one.site.end))
            matching = trace.conditions.get((site, one.holds_on_match), set()) if trace and site else fixed
            is_decisive = bool(trace and site and trace.conditions.get((site, not one.holds_on_match)))
            if len(one.constants) <= 6 and not fixed.isdisjoint(matching):
                values = [node for node in one.constants if is_unknown(node, is_decisive)]
                yield from [_Limit(one, values, site)] if values and not _validates(one) else ()


def _validates(comparison: Comparison) -> bool:
    """True if the comparison decides whether to raise an error. Input checks are often tested on one side only."""
    branches = (node for node in walk(comparison.unit.node) if node.kind == "if")
    return any(
        node.condition.start <= comparison.site.start < node.condition.end
        and any(_REFUSAL.search(part.text) for part in (node.then, node.otherwise))
        for node in branches
    )


def _needless_by_trace(subject: Subject, tracer: Tracer, run: CheckRun, limits: list[_Limit]) -> list[_Limit]:
    """Leave out the limits that some test needs, or that no fixed test needs to meet."""
    trace, traced = subject.trees.trace, [one for one in limits if one.site]
    if not (trace and traced):
        return limits
    experiments = []
    for one in traced:
        assert one.site
        holds = one.comparison.holds_on_match
        others = [
            run.cases[test] for test in sorted(trace.conditions.get((one.site, not holds), ())) if test in run.cases
        ]
        experiments += [
            Experiment(others[:MOST_TESTS], one.site, holds),
            Experiment(subject.fixed, one.site, not holds),
        ]
    why = "forcing the new conditions both ways"
    results = tracer.experiments(subject.trees.head, subject.trees.marks, experiments, why, seconds=20, most_starts=3)
    needed = [
        one
        for one, always, never in zip(traced, results[::2], results[1::2], strict=True)
        if not all(always.values()) or (never and all(never.values()))
    ]
    return [one for one in limits if one not in needed]
