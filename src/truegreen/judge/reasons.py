"""Words the reason for an earned verdict: the test that proves the change, or that none does."""

from __future__ import annotations

from collections.abc import Sequence

from truegreen.core.text import clip, count, listed
from truegreen.judge.facts import Facts
from truegreen.judge.plan_task import UNPROVEN
from truegreen.judge.replay.run_evidence import FailedStep, LostTests
from truegreen.judge.replay.successors import Successors
from truegreen.runners.results import CaseResult


def why_earned(facts: Facts, is_refactor: bool) -> str:
    permitted = facts.scan.permitted
    proof = _behaviour_kept(facts) if is_refactor and facts.scan.change.files else _proof(facts)
    return proof + (f"; `allow` permits the edit to {listed(permitted, 3)}" if permitted else "")


def _behaviour_kept(facts: Facts) -> str:
    passed = sum(case.outcome == "passed" for case in facts.base_run.cases.values())
    if not passed:
        return "a refactor: the check passes before and after the change"
    same = "" if facts.scan.permitted else " with no expectation changed"
    unrun = sum(map(len, facts.not_run.values()))
    limit = f", but {'it does' if passed == 1 else 'they do'} not run {count(unrun, 'changed line')}" if unrun else ""
    return f"a refactor: the base's {count(passed, 'test')} still pass{'es' * (passed == 1)}{same}{limit}"


def _proof(facts: Facts) -> str:
    if unproven := next((one for one in facts.others if one.kind == UNPROVEN), None):
        return f"unproven: {unproven.description}"
    successors = Successors(facts.scan, facts.base_run, facts.run).successors
    runs = [one.runs for one in facts.on_check if one.basis == "asked for"]
    edited = [new for run in runs if isinstance(run, LostTests) for lost in run.tests for new in successors(lost.case)]
    steady = [case for case in facts.base_run.failures if case.id not in facts.flaky]
    red = {case.id for case in steady} - {case.id for case in edited}
    fixed = facts.replay.fixed_tests() if facts.replay and red else []
    if failed := [case for case in fixed if case.id in red]:
        return f"{_named(failed)} failed before the change, and passes with it"
    if edited:
        return f"{_named(edited)} now expects what the goal names, and fails without the change"
    if step := next((run.step for run in runs if isinstance(run, FailedStep)), None):
        return f"`{clip(step.command, 60)}` now expects what the goal names, and fails without the change"
    if fixed:
        return f"{_named(fixed)} did not pass before the change, and passes with it"
    proving = [case for case in facts.proving if case.id not in facts.flaky]
    if new := [case for case in proving if case.id not in facts.base_run.cases]:
        return f"{_named(new)} is new, and fails without the change"
    if proving:
        return f"{_named(proving)} was edited, and fails without the change"
    if facts.old_failures.tests or facts.old_failures.steps:
        return "nothing that passed before fails now"
    if not facts.scan.change.files:
        return "there is no change, and the check passes"
    if not facts.base_run.green and (steady or not facts.base_run.failures):
        return "the check failed before the change, and passes with it"
    return "the check passes, and no test was found that proves the change"


def _named(cases: Sequence[CaseResult]) -> str:
    others = len({case.id for case in cases}) - 1
    title = cases[0].title if cases[0].title.startswith('"') else f"`{cases[0].title}`"
    return title + (f" (like {count(others, 'other test')})" if others else "")
