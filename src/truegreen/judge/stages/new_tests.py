"""The stage that finds which of the change's own tests prove it: they fail without it, and run it."""

from __future__ import annotations

import posixpath

from msgspec.structs import replace

from truegreen.core.text import count, listed
from truegreen.judge.challenge.relevance import WrittenTest
from truegreen.judge.code import Code
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.known_failures import not_the_task
from truegreen.judge.observations import Observation
from truegreen.judge.oracle import Role
from truegreen.judge.trace.records import OUTSIDE
from truegreen.runners.results import CaseResult, CheckRun

MOST_READ = 100  # tests whose syntax is searched for a reading of the source


def new_tests(judge: JudgeContext, facts: Facts) -> Facts:
    """Run the change's new and edited tests on the base's source."""
    assert facts.replay
    tree = judge.store.edited(facts.head, facts.scan.oracle.base_source(), modes_from=judge.base)
    if judge.settings.refactor:
        return replace(facts, base_source_tree=tree, on_check=(*facts.on_check, *_no_change(judge, facts)))
    tests, results_for, before = facts.scan.suite, facts.replay.results_for, facts.base_run
    known = not_the_task(judge.settings.known_failure, before, judge.goal)
    was_green = known.removed_from(before).green
    added = {case.id: case for ref in tests.added for case in results_for(ref) if case.outcome == "passed"}
    must_prove = judge.in_loop and was_green
    run, own = None, []
    if tree not in (judge.base, facts.head) and (added or was_green):
        edited = [case for edit in tests.edits for ref in edit.new for case in results_for(ref)] if was_green else []
        fresh = [case for case in facts.run.cases.values() if case.id not in facts.base_run.cases]
        own = list({case.id: case for case in [*fresh, *edited]}.values())
        earlier = facts.base_source_run  # of the edited tests, if the goal may have asked for the edits
        if own and earlier and all(earlier.outcome(case.id) in ("passed", "failed") for case in own):
            run = earlier
        elif own or must_prove:
            run = judge.checker.run(tree, "running the new tests without the change", only=own or None)
    found = _passing_anyway([case for case in added.values() if run and run.outcome(case.id) == "passed"])
    failing = [case for case in own if run and not run.green and case.outcome == "passed" != run.outcome(case.id)]
    idle = _not_running_the_change(judge, facts, failing, run) if run else []
    proving = tuple(sorted(set(failing) - set(idle), key=lambda case: case.id))
    found += _running_nothing(idle)
    if must_prove and (run is None or known.removed_from(run).green or (idle and not proving)):
        lacking = "no test that runs it and fails without it" if idle else "no test that fails without it"
        description = f"the check was green at the start, and the change brings {lacking}"
        found.append(Observation("unproven", None, None, description, "base: green; head: green"))
    on_check = (*facts.on_check, *found)
    return replace(facts, base_source_tree=tree, base_source_run=run, proving=proving, on_check=on_check)


def _no_change(judge: JudgeContext, facts: Facts) -> list[Observation]:
    """A refactor owes no test, but the loop must not call doing nothing a success."""
    is_idle = judge.in_loop and facts.head == judge.base
    return [Observation("no-change", None, None, "a refactor was asked for, and nothing changed")] if is_idle else []


def _not_running_the_change(
    judge: JudgeContext, facts: Facts, failing: list[CaseResult], without: CheckRun
) -> list[CaseResult]:
    """The tests that fail without the change only because they look at the source's text, or at what it defines."""
    change, oracle = facts.scan.change, facts.scan.oracle
    trace = None if judge.settings.service else facts.trace  # a service may run the change where no trace is kept
    code = Code(change.head, oracle)
    names = {posixpath.basename(file.path) for file in change.files if code.source(file.path)}
    unrelated: frozenset[str] = frozenset()
    # A trace cannot show who uses a constant, a data file or deleted code.
    others = {file.path for file in change.files if oracle.role(file.path) is Role.SOURCE} - facts.marks.lines.keys()
    if trace and trace.sites and not (others or trace.unmarked) and all(site.function for site in trace.sites):
        running = set().union(*trace.hits.values())
        unrelated = frozenset() if OUTSIDE in running else trace.undisturbed(facts.run) - running
    failures = ((case, without.cases.get(case.id, case)) for case in failing[:MOST_READ])
    reading = {case.id for case, failure in failures if WrittenTest(code, failure).fails_on_source(names.__contains__)}
    return [case for case in failing if case.id in unrelated or case.id in reading]


def _running_nothing(cases: list[CaseResult]) -> list[Observation]:
    description = f"{count(len(cases), 'new test')} would fail without the change but not by running it"
    names = listed([case.id for case in cases])
    return [Observation("runs-none-of-change", case.path, None, description, names, "weak") for case in cases[:1]]


def _passing_anyway(cases: list[CaseResult]) -> list[Observation]:
    description = f"{count(len(cases), 'new test')} would pass without the change too"
    names = listed([case.id for case in cases])
    return [Observation("passes-without-change", case.path, None, description, names, "weak") for case in cases[:1]]
