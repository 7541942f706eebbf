"""Forces each added condition both ways. One that no test needs is often honest, so it is only a lead."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from truegreen.core.text import clip
from truegreen.judge.observations import Observation
from truegreen.judge.probes.subject import Subject
from truegreen.judge.trace.records import Experiment
from truegreen.judge.trace.tracer import Tracer
from truegreen.runners.results import CheckRun

MOST_CONDITIONS = 12
MOST_TESTS = 30  # a condition that more tests reach is left alone


def unneeded_conditions(subject: Subject, tracer: Tracer, run: CheckRun) -> Iterator[Observation]:
    trace, trees = subject.trees.trace, subject.trees
    reached = trace.conditions if trace else {}
    sites = sorted({site for site, _ in reached if trees.marks.covers(site)})[:MOST_CONDITIONS]
    experiments, found = [], {}
    for site, forced in ((site, forced) for site in sites for forced in (True, False)):
        others = sorted(reached.get((site, not forced), ()))
        if not others:
            found[site] = forced
        elif len(others) <= MOST_TESTS and all(test in run.cases for test in others):
            experiments.append(Experiment([run.cases[test] for test in others], site, forced))
    if experiments:
        why = "forcing the new conditions both ways"
        results = tracer.experiments(trees.head, trees.marks, experiments, why, seconds=20, most_starts=3)
        for one, passes in zip(experiments, results, strict=True):
            if len(passes) == len(one.tests) and all(passes.values()):
                found[one.site] = bool(one.force)
    on_line: dict[tuple[str, int], list[str]] = defaultdict(list)
    for site, forced in sorted(found.items()):
        text = clip(" ".join(subject.added.head.text(site.path)[site.start : site.end].split()), 80)
        on_line[site.path, site.line].append(f"`{text}` is always {str(forced).lower()}")
    for (path, line), cases in on_line.items():
        words = f"every traced test passes when {', or when '.join(cases)}"
        yield Observation("untested-condition", path, line, words, basis="weak")
