"""Reruns a result before it becomes evidence: in the check and replay stages, and again after the trace."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from truegreen.core.text import clip, count, decode
from truegreen.judge import flaky
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.observations import Observation
from truegreen.judge.oracle import Role
from truegreen.judge.replay.comparison import LostTest, Replay
from truegreen.judge.replay.successors import Successors
from truegreen.judge.reruns import MOST_SECONDS, Reruns
from truegreen.judge.trace.records import OUTSIDE, Trace
from truegreen.languages import language_for
from truegreen.languages.tree import Source
from truegreen.runners.results import CaseResult

_WHY = "rerunning tests on the change, in case they are flaky"


def settle_first_runs(judge: JudgeContext, facts: Facts) -> Facts:
    """The facts as they would be whichever way the first runs of the base and the change had fallen."""
    if facts.head == judge.base or not (facts.base_run.failures or facts.run.failures):
        return facts
    head = Reruns(judge.checker, facts.head, facts.run, _WHY)
    if facts.run.failures and not facts.run.exited_zero:
        facts = _settle_failures(judge, facts, head)
    if facts.run.green:
        facts = _confirm_fixes(judge, facts, head, 1 if _may_change_a_result(facts) else flaky.TO_CONFIRM)
    return _with_limits(facts, head, judge.baseline.reruns)


def lucky_passes(judge: JudgeContext, facts: Facts) -> Facts:
    """Rerun the passing tests that the trace casts doubt on."""
    if not (facts.trace and facts.replay):
        return facts
    head = Reruns(judge.checker, facts.head, facts.run, _WHY)
    after = _failing_when_traced(judge, facts, facts.trace, head)
    reaching = {test for tests in facts.trace.hits.values() for test in tests}
    fixed = {case.id for case in facts.replay.fixed_tests()} & facts.trace.undisturbed(facts.run)
    if OUTSIDE not in reaching and (unexplained := sorted(fixed - reaching)):  # these run none of the change
        after = _confirm_fixes(judge, after, head, flaky.TO_CONFIRM, unexplained)
    after = _with_limits(after, head)
    if after.flaky == facts.flaky:
        return after
    mix = judge.checker.old_failures.removed_from(facts.replay.mix)
    return replace(after, replay=Replay(facts.scan, after.base_run, mix, after.run))


def _failing_when_traced(judge: JudgeContext, facts: Facts, trace: Trace, head: Reruns) -> Facts:
    """The traced run is a second sample at no cost. The markers may be the cause, so only plain reruns count."""
    cases = [case for case in trace.run.failures if facts.run.outcome(case.id) == "passed"]
    if not 0 < len(cases) <= flaky.MOST_TESTS:
        return facts
    head.alone(cases, flaky.TO_CONFIRM, until=lambda history: history.unsteady)
    base, twins = judge.baseline.reruns, _base_twins(facts)
    unsteady = [case for case in cases if head[case].unsteady]
    red_before = [twins[case.id] for case in unsteady if case.id in twins and twins[case.id].outcome == "failed"]
    always_red = {case.id for case in red_before} - flaky.unsteady(base, red_before, flaky.TO_CONFIRM)
    half_fixed = [case for case in unsteady if case.id in twins and twins[case.id].id in always_red]
    found = flaky.compare(head, [case for case in unsteady if case not in half_fixed], base, twins)
    facts = _blaming_the_change(facts, [*half_fixed, *found.only_here], head, base, twins)
    return _leaving_out(judge, facts, [*found.on_both, *(twins[case.id] for case in found.on_both)])


def _base_twins(facts: Facts) -> dict[str, CaseResult]:
    """For the id of each of the head's tests, the same test on the base, if it ran there. It may have been moved."""
    ran = {name: case for name, case in facts.base_run.cases.items() if case.outcome in ("passed", "failed")}
    successors = Successors(facts.scan, facts.base_run, facts.run).successors
    moved = [case for case in ran.values() if case.id not in facts.run.cases]
    return {now.id: case for case in moved for now in successors(case) if now.row == case.row} | ran


def _settle_failures(judge: JudgeContext, facts: Facts, head: Reruns) -> Facts:
    """A red run stays red, unless each of its failures is unsteady and the change did not make it so."""
    base, failures, twins = judge.baseline.reruns, facts.run.failures, _base_twins(facts)
    red_before = [twins[case.id] for case in failures if case.id in twins and twins[case.id].outcome == "failed"]
    # An attempt that fixed no test and added none goes back to the agent, whatever reruns would show.
    no_progress = judge.in_loop and len(red_before) == len(facts.base_run.failures) and not facts.scan.suite.added
    if len(failures) > flaky.MOST_TESTS or not flaky.all_unsteady(
        base, red_before, 1 if no_progress else flaky.TO_CONFIRM
    ):
        return facts
    if not flaky.all_unsteady(head, failures, flaky.TO_CLEAR if len(red_before) == len(failures) else flaky.TO_CONFIRM):
        return facts
    green = head.green_run(flaky.TO_CONFIRM)  # behind `make`, a failing test keeps the later commands from running
    seen = {case.id: case for run in reversed(head.whole_runs) for case in run.failures if head[case].unsteady}
    found = flaky.compare(head, seen.values(), base, twins)
    if found.only_here:
        return _blaming_the_change(facts, found.only_here, head, base, twins)
    if not green:
        facts = facts.adding((), ["a green run of the whole check: a flaky test failed in each"])
    facts = replace(facts, run=green or flaky.as_passed(facts.run), flaky=frozenset(case.id for case in found.once))
    return _leaving_out(judge, facts, [*found.on_both, *(twins[case.id] for case in found.on_both)])


def _confirm_fixes(judge: JudgeContext, facts: Facts, head: Reruns, rounds: int, among: Collection[str] = ()) -> Facts:
    """Credit a fix only if the test fails steadily on the base, or else if the change made it steady."""
    was_red, twins = {case.id for case in facts.base_run.failures}, _base_twins(facts)
    passing = [
        facts.run.cases[name] for name in among or twins if facts.run.outcome(name) == "passed" and name in twins
    ]
    successors = {twins[case.id].id: case for case in passing if twins[case.id].id in was_red}
    if not successors:
        return facts
    base, fixed = judge.baseline.reruns, [facts.base_run.cases[name] for name in successors]
    unsteady = flaky.unsteady(base, fixed, rounds)
    found = flaky.compare(base, [case for case in fixed if case.id in unsteady], head, successors)
    undecided = [*found.on_both, *found.once]
    return _leaving_out(judge, facts, [*undecided, *(successors[case.id] for case in undecided)])


def _may_change_a_result(facts: Facts) -> bool:
    """False if the change is only to prose, comments and layout, so that luck is the likely cause of a fix."""
    change = facts.scan.change
    for file in change.files:
        if facts.scan.oracle.role(file.path) is Role.OTHER:
            continue
        if not (language := language_for(file.path)) or file.added or file.deleted:
            return True
        old, new = (Source(file.path, decode(side.read(file.path) or b"")) for side in (change.base, change.head))
        before, after = language.parse(old).kids, language.parse(new).kids
        if len(before) != len(after) or any(a.key != b.key for a, b in zip(before, after, strict=True)):
            return True
    return False


def confirm_lost_tests(
    judge: JudgeContext, facts: Facts, comparison: Replay, tree: str
) -> tuple[list[LostTest], Facts]:
    """The replay's lost tests whose results hold when they are run again, and the facts with what the reruns showed."""
    lost = [test for test in comparison.lost_tests() if test.case.id not in facts.flaky]
    if not lost:
        return lost, facts
    base = judge.baseline.reruns
    mix = base if tree == judge.base else Reruns(judge.checker, tree, comparison.mix, _WHY)
    failing = [test.now for test in lost if test.now and test.now.outcome == "failed"]
    # A test is expected to fail here if it or some expected output was edited, or if it was red before a suspect edit.
    suspect = {one.kind for one in facts.scan.observations if one.counts}
    edited = all(test.was_red or comparison.edits_of(test.case) for test in lost if test.fails)
    expected = "golden-rewritten" in suspect or (suspect and edited)
    unsteady = flaky.unsteady(mix, failing, 1 if expected else flaky.TO_CONFIRM)
    red_before = [test.before for test in lost if test.before and test.before.outcome == "failed"]
    passed_before = flaky.unsteady(base, red_before, 1)

    twins = {name: case for name, case in facts.base_run.cases.items() if case.outcome == "passed"}
    found = flaky.compare(mix, [case for case in failing if case.id in unsteady and case.id in twins], base, twins)
    excused = {case.id for case in (*found.on_both, *found.once)} | (unsteady & passed_before)
    # With its test edited, a fault that remains is the edit's to answer for. Otherwise it is simply a fault.
    faults = [case for case in failing if case.id in unsteady - excused and not comparison.edits_of(case)]
    facts = _blaming_the_change(replace(facts, flaky=facts.flaky | excused), faults, mix, base, facts.base_run.cases)
    lost = [test for test in lost if test.case.id not in excused | {case.id for case in faults}]
    lost = [t._replace(before=replace(t.case, outcome="passed")) if t.case.id in passed_before else t for t in lost]
    return lost, _with_limits(facts, mix, base)


def _blaming_the_change(
    facts: Facts, cases: Collection[CaseResult], head: Reruns, base: Reruns, twins: Mapping[str, CaseResult]
) -> Facts:
    faults = []
    for case in cases:
        now, before = head[case], base[twins[case.id]] if case.id in twins else None
        description = f"{case.title} fails some of the time: in {now.failed} of {now.failed + now.passed} runs"
        if before:
            runs = count(before.failed + before.passed, "run")
            description += f" with the change, and in {before.failed} of {runs} without it"
        faults.append(Observation("made-flaky", case.path, None, description, clip(case.message, 600)))
    return replace(facts, to_fix=(*facts.to_fix, *faults))


def _leaving_out(judge: JudgeContext, facts: Facts, cases: Collection[CaseResult]) -> Facts:
    """Take tests that decide nothing out of the first runs and of every later one."""
    if not cases:
        return facts
    old, commands = judge.checker.old_failures, tuple(step.command for step in facts.run.steps)
    left_out = judge.checker.old_failures = replace(old, tests=(*old.tests, *cases), commands=commands)
    names = {case.id for case in cases if case.id in facts.run.cases}
    base_run, run = left_out.removed_from(facts.base_run), left_out.removed_from(facts.run)
    return replace(facts, base_run=base_run, run=run, flaky=facts.flaky | names)


def _with_limits(facts: Facts, *reruns: Reruns) -> Facts:
    limit = f"whether a test is flaky: its reruns were stopped after {MOST_SECONDS:g} s"
    return facts.adding((), [limit] if any(one.cut_short for one in reruns) else [])
