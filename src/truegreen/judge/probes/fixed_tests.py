"""Finds the examples in the tests that went green."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence

from truegreen.judge.code import Code
from truegreen.judge.probes.clones import Variant, can_clone
from truegreen.judge.signals.examples import Example, Examples, scalars
from truegreen.judge.signals.names import NAMES
from truegreen.judge.testdiff.modules import Module
from truegreen.languages.base import Case
from truegreen.languages.probing import probing_for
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
        found = _of_failure(
            code, reader, cases[0], failures, [row for row in rows[key] if bool(row.row) == bool(cases[0].row)]
        )
        by_id = {case.id: case for case in cases}
        examples += [e._replace(result=by_id[e.failure.id]) if e.failure else e for e in found]
        unreadable += [] if found else cases[:20]
    return sorted(examples, key=lambda example: (not can_clone(Variant(example)), example.failure is None)), unreadable


def _of_failure(
    code: Code, reader: Examples, result: CaseResult, failures: Sequence[CaseResult], rows: Sequence[CaseResult]
) -> list[Example]:
    """The examples in a test that went from red to green. `rows` are all its results, `failures` the red ones."""
    module = code.tests_in(result.path) if result.path else None
    placed = next((failure for failure in failures if failure.name == result.name), result)
    case = _written(module, placed) if module else None
    if not (module and case):
        return []
    if result.nests_tests and result.row and (probing := probing_for(module.path)):
        case = probing.nested_test(case, result.row)
    examples = [example._replace(result=result) for example in reader.of(module, case)]
    order = {row.id: position for position, row in enumerate(rows)}
    tables = list(dict.fromkeys(id(example.assertion.row) for example in examples))
    position = {row: n for n, row in enumerate(tables)} if len(tables) == len(rows) > 1 else {}
    red_rows = set()
    for failure in failures[:20] if examples else ():
        at = order.get(failure.id, -1)
        scores = [_fit(e, failure) + 2 * (position.get(id(e.assertion.row)) == at) for e in examples]
        best = scores.index(max(scores))
        examples[best] = examples[best]._replace(failure=failure)
        red_rows.add(id(examples[best].assertion.row))
    # A loop stops at its first failure, so only rows that are reported one by one are known to have been green.
    by_row = len(rows) > 1 and 0 < len(failures) <= 20 and all(f.outcome == "failed" for f in failures)
    return [example for example in examples if not by_row or id(example.assertion.row) in red_rows]


def _written(module: Module, result: CaseResult) -> Case | None:
    """The declaration of a result's test, or None if it cannot be told from others with the same name."""
    probing = probing_for(module.path)
    exact = [case for case in module.cases if case.name == result.name]
    if len(exact) == 1:
        return exact[0]
    if exact and probing and (running := probing.redefined_test(exact)):
        return running
    alike = [c for c in module.cases if c.name == result.name or (probing and probing.may_report_as(c, result.name))]
    path, _, line = result.where.rpartition(":")
    around = [
        c for c in alike if path == module.path and line.isdigit() and c.node.line <= int(line) <= c.node.end_line
    ]
    return alike[0] if len(alike) == 1 else next(iter(around), None)


def _fit(example: Example, failure: CaseResult) -> float:
    """How well an assertion explains a failure."""
    assertion, said = example.assertion, f"{failure.id} {failure.message}"
    path, _, line = failure.where.rpartition(":")
    sites = [site for site in (assertion.site, assertion.entry) if site.source.path == path and line.isdigit()]
    score = 3.0 * any(site.line <= int(line) <= site.end_line for site in sites)
    for nodes in (example.inputs[:20], example.expected[:20], scalars(assertion.row)[:20]):
        quoted = [re.search(rf"(?<![\w.]){re.escape(node.value[:40])}", said) is not None for node in nodes]
        score += sum(quoted) / len(quoted) if quoted else 0
    return score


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
