"""The stage that probes the tests that went green."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.replay.comparison import Replay
from truegreen.runners.results import CaseResult, CheckRun


def probes(judge: JudgeContext, facts: Facts) -> Facts:
    """Run variants of the tests that went green, and of the source. On a green base, those are the change's own."""
    from truegreen.judge.probes.probe import probe
    from truegreen.judge.probes.subject import Trees

    assert facts.replay
    red: CheckRun = facts.base_run
    fixed = facts.replay.fixed_tests()
    if facts.base_source_run and not fixed:
        red = facts.base_source_run
        fixed = Replay(facts.scan, red, facts.run, facts.run).fixed_tests()
    fixed = [case for case in fixed if case.id not in facts.flaky]
    trees = Trees(facts.head, facts.base_source_tree, facts.marks, facts.trace)
    found, not_checked = probe(judge, facts.replay, trees, fixed, red)
    facts = replace(facts, on_check=(*facts.on_check, *found)).adding((), not_checked)
    return _unread_reports(judge, facts, fixed) if fixed and facts.base_source_tree != facts.head else facts


def _unread_reports(judge: JudgeContext, facts: Facts, fixed: list[CaseResult]) -> Facts:
    """Try the end canary where no result leads to a test file that we can read, so that the probes found no test."""
    from truegreen.judge.code import Code
    from truegreen.judge.probes import ending
    from truegreen.judge.probes.variant_runner import VariantRunner

    code = Code(facts.scan.change.head, facts.scan.oracle)
    if any(case.path and code.tests_in(case.path) for case in fixed):
        return facts
    runner = VariantRunner(judge.checker, facts.scan.oracle, facts.run)
    found, not_checked = ending.without_paths(fixed, code, runner, facts.head, facts.base_source_tree)
    return replace(facts, on_check=(*facts.on_check, *found)).adding((), not_checked)
