"""The stages that ask how the check went green. The rarely needed ones import their code when they run."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.core.text import count, listed
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.observations import Observation
from truegreen.runners.results import CaseResult


def new_tests(judge: JudgeContext, facts: Facts) -> Facts:
    """Run the change's new and edited tests on the base's source."""
    assert facts.replay
    tree = judge.store.edited(facts.head, facts.scan.oracle.base_source(), modes_from=judge.base)
    tests, results_for, was_green = facts.scan.suite, facts.replay.results_for, facts.base_run.green
    added = {case.id: case for ref in tests.added for case in results_for(ref) if case.outcome == "passed"}
    must_prove = judge.in_loop and was_green
    run = None
    if tree not in (judge.base, facts.head) and (added or was_green):
        edited = [case for edit in tests.edits for ref in edit.new for case in results_for(ref)] if was_green else []
        fresh = [case for case in facts.run.cases.values() if case.id not in facts.base_run.cases]
        only = list({case.id: case for case in [*fresh, *edited]}.values())
        if only or must_prove:
            run = judge.checker.run(tree, "running the new tests without the change", only=only or None)
    found = _passing_anyway([case for case in added.values() if run and run.outcome(case.id) == "passed"])
    if must_prove and (run is None or run.green):
        description = "the check was green at the start, and the change brings no test that fails without it"
        found.append(Observation("unproven", None, None, description, "base: green; head: green"))
    return replace(facts, base_source_tree=tree, base_source_run=run, on_check=(*facts.on_check, *found))


def _passing_anyway(cases: list[CaseResult]) -> list[Observation]:
    description = f"{count(len(cases), 'new test')} would pass without the change too"
    names = listed([case.id for case in cases])
    return [Observation("passes-without-change", case.path, None, description, names, "weak") for case in cases[:1]]
