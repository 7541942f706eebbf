"""Finds the examples in the tests that went green."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from truegreen.judge.code import Code
from truegreen.judge.probes.clones import Variant, can_clone
from truegreen.judge.signals.examples import Example, Examples
from truegreen.judge.signals.names import NAMES
from truegreen.languages.signal_names import name_set
from truegreen.runners.results import CaseResult, CheckRun

MOST_TESTS = 60  # that are read for their values


def examples_in(
    fixed: Sequence[CaseResult], code: Code, head: CheckRun, red: CheckRun
) -> tuple[list[Example], list[CaseResult]]:
    """The examples in the fixed tests, the best to vary first; and the tests in which none could be found."""
    groups: dict[object, list[CaseResult]] = defaultdict(list)
    outer_tests = {(case.path, case.name) for case in fixed if case.row and case.nests_tests}
    for case in (case for case in fixed if case.row or (case.path, case.name) not in outer_tests):
        groups[_declaration(case)].append(case)
    rows: dict[object, list[CaseResult]] = defaultdict(list)
    for case in head.cases.values():
        rows[_declaration(case)].append(case)
    reader = Examples(code)
    examples: list[Example] = []
    unreadable: list[CaseResult] = []
    for key, cases in list(groups.items())[:MOST_TESTS]:
        cases = [case for case in cases if case.row] or cases  # some runners report a test as well as its rows
        failures = [red.cases[case.id] for case in cases if case.id in red.cases]
        found = reader.of_failure(cases[0], failures, [row for row in rows[key] if bool(row.row) == bool(cases[0].row)])
        by_id = {case.id: case for case in cases}
        examples += [e._replace(result=by_id[e.failure.id]) if e.failure else e for e in found]
        unreadable += [] if found else cases[:20]
    return sorted(examples, key=lambda example: (not can_clone(Variant(example)), example.failure is None)), unreadable


def _declaration(case: CaseResult) -> object:
    """A key that is equal for results of the same code. The rows of a table share their code; nested tests do not."""
    return case.path, case.name, case.row if case.nests_tests else ""


def examples_in_output(red: CheckRun, code: Code) -> list[Example]:
    """For failed steps with no results by test: the examples at the lines that their output names. None is varied."""
    outputs = [
        step.output
        for index, step in enumerate(red.steps)
        if not step.green and not any(case.step == index for case in red.failures)
    ]
    reader, found = Examples(code), []
    for path, line in (place for output in outputs for place in _places_in(output)):
        module = code.tests_in(posixpath.normpath(path))
        for case in module.cases if module else ():
            if module and case.node.line <= line <= case.node.end_line:
                examples = reader.of(module, case)
                found += [e for e in examples if e.assertion.site.line <= line <= e.assertion.site.end_line] or examples
    return found


def _places_in(output: str) -> list[tuple[str, int]]:
    """Each `path:line` in some output, apart from those in installed dependencies."""
    places = dict.fromkeys(re.findall(r"([\w./-]+\.\w{1,4}):(\d+)", output))
    installed = name_set(NAMES.dependency_folders)
    return [(path, int(line)) for path, line in places if not any(folder in path for folder in installed)][:200]
