"""The stages that trace the tests through the changed source, and look for swallowed errors in that trace."""

from __future__ import annotations

import posixpath
import re

from msgspec.structs import replace

from truegreen.core.text import listed
from truegreen.judge.code import Code
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.goal import Goal
from truegreen.judge.oracle import Role
from truegreen.judge.oracle.roles import CODE_FILE
from truegreen.judge.refactor import base_tests
from truegreen.judge.trace.coverage import lines_not_run, places
from truegreen.judge.trace.marks import Marks, changed_lines
from truegreen.judge.trace.selection import tests_to_trace
from truegreen.judge.trace.swallowed import swallowed_errors
from truegreen.judge.trace.tracer import Tracer


def trace(judge: JudgeContext, facts: Facts) -> Facts:
    assert facts.replay
    oracle = facts.scan.oracle
    paths = {file.path for file in facts.scan.change.files if oracle.role(file.path) is Role.SOURCE}
    paths = {path for path in paths if re.fullmatch(CODE_FILE, posixpath.basename(path))}
    marks = Marks(changed_lines(judge.store, judge.base, facts.head, paths))
    is_refactor = judge.settings.refactor
    if not marks.lines:
        return facts
    tests = base_tests(facts.replay) if is_refactor else tests_to_trace(facts.replay, marks.paths)
    if is_refactor and not tests:
        return facts.adding((), ["which changed lines the check runs: no test of the base reported a pass"])
    if not facts.run.cases:
        return facts
    found = Tracer(judge.checker, oracle, facts.run).trace(facts.head, marks, tests, "tracing the changed source")
    reliable = found.undisturbed(facts.run)
    if reliable or not found.sites:
        untraced, why = found.unmarked, "it could not be traced"
    else:
        untraced, why = marks.paths, "the tests did not pass when they were traced"
    notes = [f"which tests run the change in {listed(list(untraced), 3)}: {why}"] if untraced else []
    if not reliable:
        return facts.adding((), notes)
    not_run = lines_not_run(found, marks)
    passing = len(tests) if is_refactor else sum(case.outcome == "passed" for case in facts.run.cases.values())
    test = "test of the base" if is_refactor else "test"
    partly = f"traced {test} runs ({len(reliable):,} of {passing:,} tests were traced)"
    note = f"changed lines that no {partly if len(reliable) < passing else f'{test} runs'}: {places(not_run)}"
    notes += [note] if not_run else []
    return replace(facts, marks=marks, trace=found, not_run=not_run).adding((), notes)


def caught_errors(judge: JudgeContext, facts: Facts) -> Facts:
    if not (facts.trace and facts.trace.caught):
        return facts
    reliable, change, oracle = facts.trace.undisturbed(facts.run), facts.scan.change, facts.scan.oracle
    red = (*facts.base_run.failures, *(facts.base_source_run.failures if facts.base_source_run else ()))
    failures = {case.id: case for case in red if case.id in reliable}
    found = swallowed_errors(
        facts.trace, failures, Code(change.base, oracle), Code(change.head, oracle), Goal(judge.goal)
    )
    return replace(facts, on_check=(*facts.on_check, *found))
