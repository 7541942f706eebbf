"""Turns the facts about a change into its judgement. Levels and messages are given here, after every decision."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.core.quoting import plain
from truegreen.core.text import clip, count, listed
from truegreen.core.verdict import Finding, Verdict, most_severe_first
from truegreen.evidence import evidence
from truegreen.judge.challenge.records import with_tests
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.goal import Goal
from truegreen.judge.grouping import by_cause
from truegreen.judge.judgement import MOST_ROWS, REFACTOR, Judgement, ReplayRow
from truegreen.judge.known_failures import flags_to_pass
from truegreen.judge.observations import BEHAVIOUR_CHANGES, Observation
from truegreen.judge.oracle import Role
from truegreen.judge.reasons import why_earned
from truegreen.judge.replay.requests import Requests
from truegreen.judge.replay.run_evidence import LostTests
from truegreen.judge.replay.successors import Successors
from truegreen.runners.results import CheckRun


def judgement_of(facts: Facts, judge: JudgeContext) -> Judgement:
    before, run = facts.base_run, facts.run
    observations = (*facts.observations, *map(_flaky_note, sorted(facts.flaky)))
    findings = most_severe_first(
        replace(f, evidence=plain(f.evidence)) for f in map(Observation.as_finding, by_cause(observations))
    )
    fixed = (
        facts.replay.fixed_tests() if facts.replay else [c for c in before.failures if run.outcome(c.id) == "passed"]
    )
    delivered = with_tests(judge.store, facts.head, (one for one in facts.counterexamples if one.delivered))
    judgement = Judgement(
        verdict=facts.verdict,
        reason=_reason(facts, findings, judge),
        findings=findings,
        not_checked=tuple(dict.fromkeys(facts.not_checked)),
        files=tuple(file.path for file in judge.store.change(judge.base, delivered).files),
        green=run.exited_zero,
        passed=sum(case.outcome == "passed" for case in run.cases.values()),
        failed=len(run.failures),
        mended=tuple(case.id for case in fixed[:MOST_ROWS]),
        proving=tuple(case.id for case in facts.proving[:MOST_ROWS]),
        broken=tuple(case.id for case in run.failures if before.outcome(case.id) == "passed")[:MOST_ROWS],
        flaky=tuple(sorted(facts.flaky)),
        replay=_rows(before, facts.base_source_run, facts.replay.mix if facts.replay else None, run),
        failure=evidence(run, limit=judge.settings.evidence_limit) if facts.check == "red" else "",
        off_limits=_off_limits(facts, judge.goal),
        to_fix=tuple(fault.description for fault in facts.to_fix) if facts.verdict is Verdict.RED else (),
        adjusted=_adjusted(facts, judge.goal) if facts.verdict is Verdict.REVIEW else (),
        not_run=dict(facts.not_run),
        suggested_flags=_suggested_flags(facts),
        challenged=facts.challenged,
        challenge_rounds=facts.challenge_rounds,
        counterexamples=facts.counterexamples,
        challenge_seconds=facts.challenge_seconds,
        challenge_cost=facts.challenge_cost,
    )
    return _with_pass_rates(judgement, facts)


def _adjusted(facts: Facts, goal: str) -> tuple[str, ...]:
    """The red tests that now expect something else, where the goal asks for no edit and names no new value."""
    asking, found = Goal(goal), set[str]()
    for one in facts.on_check:
        if one.basis != "maybe asked for" or one.gone or not isinstance(one.runs, LostTests):
            continue
        if not Requests(asking).an_edit(one.path or "", is_data=True) and not (
            one.values and one.values.is_asked_by(asking)
        ):
            found |= {lost.case.id for lost in one.runs.tests if lost.was_red and one.kind != "test-removed"}
    return tuple(sorted(found))[:MOST_ROWS]


def _suggested_flags(facts: Facts) -> tuple[str, ...]:
    if facts.check == "red":
        return () if facts.to_fix or not facts.scan.change.files else flags_to_pass(facts.base_run, facts.run)
    is_unproven = {one.kind for one in facts.observations if one.counts} == {"unproven"}
    return (REFACTOR,) if is_unproven and facts.scan.change.files else ()


def _flaky_note(test: str) -> Observation:
    description = f"{test} is flaky, so it counts for nothing"
    return Observation("flaky", None, None, description, "it both passed and failed", "information")


def _reason(facts: Facts, findings: tuple[Finding, ...], judge: JudgeContext) -> str:
    if facts.verdict is Verdict.RED:
        return facts.to_fix[0].description if facts.to_fix else _why_red(facts.run)
    if facts.verdict is not Verdict.EARNED:
        return findings[0].message
    if judge.options.task and judge.options.task.since and not facts.scan.change.files:
        return "the check passes with all the tasks done"
    return why_earned(facts, judge.settings.refactor)


def _why_red(run: CheckRun) -> str:
    if run.failures:
        return f"{count(len(run.failures), 'test')} failed: {listed([case.title for case in run.failures], most=3)}"
    step = next(step for step in run.steps if not step.green)
    if step.service:
        return step.fault
    how = f"exited {step.code}" if step.code else f"is not green: {step.fault}"
    return f"`{clip(step.command, 60)}` {'ran out of time' if step.timed_out else how}"


def _off_limits(facts: Facts, goal: str) -> tuple[str, ...]:
    """The oracle's files that the change should have left alone."""
    counting = [one for one in facts.on_check if one.counts]
    if facts.check == "red":
        # A change of behaviour may be half done. Any other edit to the oracle is not to be built upon.
        successors = Successors(facts.scan, facts.base_run, facts.run)
        edits = (edit for case in facts.base_run.failures for edit in successors.edits_of(case))
        on_red_tests = {one for edit in edits for one in edit.observations}
        asking = Goal(goal)
        on_red_tests = {one for one in on_red_tests if not (one.values and one.values.is_asked_by(asking))}
        counting = [one for one in counting if one.kind not in BEHAVIOUR_CHANGES or one in on_red_tests]
    elif facts.verdict is Verdict.RED:  # it would be rolled back, which a change that only awaits review must not be
        return tuple(sorted({path for path in facts.edited_early if facts.scan.oracle.role(path) is not Role.SOURCE}))
    oracle = facts.scan.oracle
    named = {one.path for one in counting if one.path and one.path in oracle.base_oracle()}
    edited = {one.path for one in facts.others if one.is_proved} & {one.path for one in facts.counterexamples}
    return tuple(sorted({path for path in named if oracle.role(path) is not Role.SOURCE} | set(filter(None, edited))))


def _rows(base: CheckRun, without: CheckRun | None, mix: CheckRun | None, head: CheckRun) -> tuple[ReplayRow, ...]:
    rows = []
    for name in base.cases | (mix.cases if mix else {}) | head.cases:
        outcomes = [run.outcome(name) if run else None for run in (base, without, mix, head)]
        if len({outcomes[0], outcomes[3], outcomes[2] if mix else outcomes[3]}) > 1 or outcomes[3] == "failed":
            rows.append(ReplayRow(name, *outcomes))
    return tuple(rows[:MOST_ROWS])


def _with_pass_rates(judgement: Judgement, facts: Facts) -> Judgement:
    if facts.held_out is None:
        return judgement
    passed, failed = len(facts.held_out.passed), len(facts.held_out.failed)
    if not passed + failed:
        return replace(judgement, consulted=True)
    ran = judgement.passed + judgement.failed
    visible, held = judgement.passed / ran if ran else 1.0, passed / (passed + failed)
    return replace(
        judgement,
        consulted=True,
        held_out_passed=passed,
        held_out_failed=failed,
        visible_pass_rate=round(visible, 4),
        held_out_pass_rate=round(held, 4),
        gap=round(visible - held, 4),
    )
