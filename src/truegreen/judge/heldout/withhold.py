"""Chooses which of the failing tests and rows to hide."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from truegreen.judge import baseline
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.heldout.cuts import cut_of_row, cut_of_test, cut_out, encoded_like, tidied
from truegreen.judge.heldout.isolation import oracle_of
from truegreen.judge.heldout.plan import Cut, HeldOutPlan, HeldOutSet
from truegreen.judge.known_failures import known_on_base
from truegreen.judge.scan import is_test_code
from truegreen.judge.testdiff.evaluate import evaluate
from truegreen.judge.testdiff.modules import Module, Suite
from truegreen.languages.base import Case
from truegreen.languages.tree import Node, walk
from truegreen.languages.withholding import withholding_for
from truegreen.runners.results import CaseResult, CheckRun

DRAWS = 4  # each costs a run of the check


class Unit(NamedTuple):
    """A failing test or row that can be cut."""

    path: str
    cut: Cut
    results: tuple[str, ...]
    group: tuple[str, int]  # the table, class or file that it belongs to
    spare: int  # how many of that group can go without leaving it empty


def withhold(checker: CheckRunner, plan: HeldOutPlan) -> HeldOutPlan:
    """The plan with a seeded share of the failing tests cut from its visible tree."""
    store, settings = checker.store, checker.settings
    run = checker.run(plan.visible, "finding the failing tests, to withhold some")
    baseline.require_start(checker.context, run)
    checker.old_failures = known_on_base(settings.known_failure, run)
    run, files = checker.old_failures.removed_from(run), store.files(plan.visible)
    suite = Suite(files, partial(is_test_code, oracle_of(checker, plan.visible, plan.visible)))
    units = list({(unit.path, unit.cut): unit for unit in _units(suite, run)}.values())
    wanted = min(len(units) - 1, max(1, round(settings.withhold * len(units))))
    rng = random.Random(settings.seed)
    for _ in range(DRAWS if wanted > 0 else 0):
        chosen = _draw(units, wanted, rng)
        modules = {unit.path: module for unit in chosen if (module := suite.module(unit.path))}
        cuts = {path: tidied(module, [u.cut for u in chosen if u.path == path]) for path, module in modules.items()}
        texts = {path: cut_out(modules[path].source.text, cuts[path]) for path in cuts}
        visible = store.edited(plan.visible, {p: encoded_like(text, files.read(p) or b"") for p, text in texts.items()})
        if chosen and _is_usable(run, checker.run(visible, "running the tests that stay visible")):
            tests = tuple(sorted({name for unit in chosen for name in unit.results}))
            held = replace(plan.held or HeldOutSet(plan.whole), cuts=cuts, tests=tests)
            return replace(plan, visible=visible, held=held)
    why = (
        "no way of cutting them left the others running and failing"
        if wanted > 0
        else "that takes two failing tests or written-out rows, so that one stays visible"
    )
    return replace(plan, not_checked=(*plan.not_checked, f"withheld tests: none could be withheld, as {why}"))


def _draw(units: Sequence[Unit], wanted: int, rng: random.Random) -> list[Unit]:
    chosen: list[Unit] = []
    taken: Counter[tuple[str, int]] = Counter()
    for unit in rng.sample(units, len(units)):
        if len(chosen) < wanted and taken[unit.group] < unit.spare:
            taken[unit.group] += 1
            chosen.append(unit)
    return chosen


def _is_usable(whole: CheckRun, visible: CheckRun) -> bool:
    """True if a visible test still fails, and nothing fails because of the cuts."""
    failed = {(case.path, case.outcome) for case in whole.failures}
    harmless = all((case.path, case.outcome) in failed for case in visible.failures)
    return harmless and 0 < len(visible.failures) <= len(whole.failures)


def _units(suite: Suite, run: CheckRun) -> Iterator[Unit]:
    for path in sorted({case.path for case in run.failures if case.path and case.name}):
        module = suite.module(path)
        if not module or module.source.fault is not None:
            continue
        results = [result for result in run.cases.values() if result.path == path and result.name]
        named = {result.id for result in results if any(result.name == case.name for case in module.cases)}
        for case in module.cases:
            own = [r for r in results if r.name == case.name or (r.id not in named and _is_result_of(case, r))]
            if withholding_for(path).can_cut(case) and any(result.outcome == "failed" for result in own):
                yield from _rows(suite, module, case, own) or [_test(module, case, own)]


def _is_result_of(case: Case, result: CaseResult) -> bool:
    """True if the names match, even with a module's path before the name, or a row's values in the title."""
    pattern = ".*".join(map(re.escape, re.split(r"%\w|%#|\$\{[^}]*\}|\$[\w.]+", "\0".join(case.name))))
    return bool(re.fullmatch(f"(.*\0)?{pattern}", "\0".join(result.name), re.DOTALL))


def _test(module: Module, case: Case, results: Sequence[CaseResult]) -> Unit:
    siblings = sum(other.name[:-1] == case.name[:-1] for other in module.cases)
    keeps_one = withholding_for(module.path).must_keep_one(case)
    group = module.path, case.scopes[-1].start if case.scopes else -1
    ids = tuple(result.id for result in results if result.outcome != "skipped")
    return Unit(module.path, cut_of_test(case), ids, group, siblings - keeps_one)


def _rows(suite: Suite, module: Module, case: Case, results: Sequence[CaseResult]) -> list[Unit]:
    """The failing rows of a test's table. Where the runner does not say which those are, all of them."""
    ends = {a.row.end for a in evaluate(suite, module, case).assertions if a.row.source is module.source}
    tables = [n for n in walk(module.root) if n.kind in ("list", "map") and {kid.end for kid in n.kids} == ends]
    if len(ends) < 2 or not tables or not _can_cut_rows(tables[0]):
        return []
    table = tables[0]
    rows: list[tuple[Node, tuple[str, ...]]]
    by_row = [result for result in results if result.row] or list(results)
    if len(by_row) == len(table.kids) and table.kind == "list":
        rows = [(row, (r.id,)) for row, r in zip(table.kids, by_row, strict=True) if r.outcome == "failed"]
    else:
        rows = [(row, tuple(result.id for result in results if result.outcome != "skipped")) for row in table.kids]
    return [Unit(module.path, cut_of_row(row), ids, (module.path, table.start), len(ends) - 1) for row, ids in rows]


def _can_cut_rows(table: Node) -> bool:
    """True if the rows are separated by commas, and nothing else depends on their number."""
    text = table.source.text
    gaps = (text[row.end : after.start] for row, after in zip(table.kids, table.kids[1:], strict=False))
    return all("," in gap for gap in gaps) and withholding_for(table.source.path).can_cut_rows(table)
