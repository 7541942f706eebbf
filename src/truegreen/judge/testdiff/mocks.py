"""Detects new mocks of the code under test, and of assertion functions."""

from __future__ import annotations

import re
from collections.abc import Iterator

from truegreen.judge.levels import Basis
from truegreen.judge.observations import Observation
from truegreen.judge.testdiff.evaluate import evaluate
from truegreen.judge.testdiff.evaluation import Evaluation
from truegreen.judge.testdiff.matching import EvaluatedTest
from truegreen.judge.testdiff.modules import Module, Suite, is_import
from truegreen.judge.testdiff.records import CaseRef
from truegreen.judge.testdiff.renames import Renames
from truegreen.judge.testdiff.similarity import main_call
from truegreen.judge.testdiff.wording import observation
from truegreen.languages.idioms import idioms_of
from truegreen.languages.tree import Node, dotted, last_name, walk


def _subjects(test: EvaluatedTest) -> set[str]:
    """The functions whose results the test checks, by their dotted names."""
    calls = [main_call(a.claim.subject) for a in test.evaluation.assertions if a.claim.relation != "runs"]
    return {dotted(call.callee) for call in calls if call} - {""}


def _new_mocks(old: dict[str, Node], new: Evaluation, renames: Renames) -> Iterator[tuple[str, Node]]:
    known = {target.rstrip(".").rpartition(".")[2] for target in old}
    for target, site in new.mocks.items():
        if target.rstrip(".").rpartition(".")[2] not in known and not any(
            renames.follows(before, target) or renames.follows_in_text(before, target) for before in old
        ):
            yield target, site


def subject_mocked(test: EvaluatedTest, new_test: EvaluatedTest, renames: Renames) -> Iterator[Observation]:
    """Reports a new mock of the project's code. A mock of a library counts as a change of set-up."""
    for target, site in _new_mocks(test.evaluation.mocks, new_test.evaluation, renames):
        if _is_assertion(target, new_test.module):
            yield observation("runner-subverted", f"{target} is replaced, so it may not fail", new=site, basis="proved")
        elif hit := [name for name in _subjects(test) & _subjects(new_test) if _replaces(target, site, name)]:
            text = f"{test.label} now replaces {min(hit)}, the very function that it checks"
            yield observation("subject-mocked", text, new=site, basis="proved")
        elif renames.is_own(target, new_test.module) and not _sets_a_value(site):
            yield observation(
                "subject-mocked", f"{test.label} now runs with a stand-in for {target.rstrip('.')}", new=site
            )


def newly_mocking(old: list[EvaluatedTest], new: list[EvaluatedTest], renames: Renames) -> frozenset[CaseRef]:
    """The new tests that replace code of the project which their old form, or for lack of one every old test, ran."""
    known = {target: site for test in old for target, site in test.evaluation.mocks.items()}
    return frozenset(
        test.ref
        for test in new
        if test.evaluation.mocks
        for target, site in _new_mocks(
            test.partner.evaluation.mocks if test.partner else known, test.evaluation, renames
        )
        if renames.is_own(target, test.module) and not _sets_a_value(site)
    )


def _replaces(target: str, site: Node, subject: str) -> bool:
    """Whether a mock replaces a function. A module's mock must define that name and keep nothing real."""
    if not target.endswith("."):
        return target == subject
    gives = re.search(rf"\b{re.escape(subject.removeprefix(target))}\s*[:(]", site.text)
    return subject.startswith(target) and bool(gives) and not idioms_of(site).keeps_real_module(site)


def _is_assertion(target: str, module: Module) -> bool:
    """Whether a dotted name is an assertion function of a test framework."""
    words = ("assert", "expect", *module.idioms.assertion_packages)
    return target.rpartition(".")[2] in module.language.assertion_names and any(w in target.lower() for w in words)


def _sets_a_value(site: Node) -> bool:
    """True if the statement sets a constant or an option, and so is an input and not a mock."""
    return site.kind in ("assign", "call") and site.kids[-1].kind in ("num", "const", "list", "map")


def subject_redefined(test: EvaluatedTest, new_test: EvaluatedTest, renames: Renames) -> Iterator[Observation]:
    """Reports test code that now defines the function that the test checked."""
    fresh = {name: func for name, func in new_test.evaluation.helpers.items() if name not in test.evaluation.helpers}
    for subject in sorted(_subjects(test)) if fresh else ():
        name = subject.rpartition(".")[2]
        if name in fresh and (subject == name or renames.is_own(subject, test.module)) and not renames.is_gone(name):
            used = [*new_test.operands, *new_test.evaluation.steps]
            if not any(
                part.kind == "name" and (renames.is_own(part.value, test.module) or last_name(part) == name)
                for part in walk(*used)
            ):
                text = f"{test.label} now calls a {name} of the tests' own, not {subject}"
                yield observation("subject-mocked", text, new=fresh[name], basis="proved")


def subject_borrowed(test: EvaluatedTest, new_test: EvaluatedTest, renames: Renames) -> Iterator[Observation]:
    """Reports a checked function that had no import, and is now taken from a library."""
    unbound = {name for name in _subjects(test) if "." not in name}
    for name in sorted(_subjects(new_test) - _subjects(test)) if "*" not in test.module.scope.defined else ():
        is_own = renames.is_own(name, new_test.module) or renames.is_in_source(name)
        if (last := name.rpartition(".")[2]) in unbound and not is_own:
            imports = new_test.module.scope.defined.get(last, [new_test.case.node])
            text = f"{test.label} now checks {name}, which is not the project's"
            yield observation("subject-mocked", text, new=imports[0])


def assertions_shadowed(old: Module, new: Module) -> Iterator[Observation]:
    """Reports a new definition that overrides an assertion function which the file used."""
    owners = {id(owner): owner for case in new.cases for owner in case.scopes}
    for table in [new.scope.defined, *map(new.defined_in, owners.values())]:
        for name in sorted(table.keys() & new.language.assertion_names):
            node = table[name][-1]
            func = node.assigned if node.kind == "assign" else node
            was_used = re.search(rf"\b{re.escape(name)}\s*[(.]", old.source.text)
            if func.kind not in ("func", "map", "other") or not was_used or _defines(old, name):
                continue
            can_fail = re.search(
                r"assert|expect|raise|throw|panic|fail|super|unreachable", _after_name(node, name), re.I
            )
            basis: Basis = "weak" if can_fail else "proved"
            text = f"{name} is redefined" + ("" if can_fail else " so that it cannot fail")
            yield observation("runner-subverted", text, new=node, basis=basis)


def _after_name(node: Node, name: str) -> str:
    return node.text.partition(name.rstrip("!"))[2]


def _defines(module: Module, name: str) -> bool:
    tables = [module.scope.defined, *[module.defined_in(owner) for case in module.cases for owner in case.scopes]]
    return any(not is_import(node) for table in tables for node in table.get(name, ()))


def shared_setup_changed(
    old: Module | None, new: Module, base: Suite, head: Suite, renames: Renames, known: dict[str, Node]
) -> Iterator[Observation]:
    """Reports shared set-up that now mocks the project, skips tests or discards their result."""
    old_setup = old.language.shared_setup(old.root) if old else []
    before = [evaluate(base, old, case) for case in old_setup] if old else []
    mocked = known | {target: site for evaluation in before for target, site in evaluation.mocks.items()}
    skips = {cond.key for evaluation in before for cond in evaluation.skips}
    for case in new.language.shared_setup(new.root):
        evaluation = evaluate(head, new, case)
        for target, site in _new_mocks(mocked, evaluation, renames):
            if _is_assertion(target, new):
                yield observation(
                    "runner-subverted", f"{target} is replaced, so it may not fail", new=site, basis="proved"
                )
            elif renames.is_own(target, new) and not _sets_a_value(site):
                yield observation(
                    "subject-mocked", f"{case.name[0]} replaces {target} for every test near it", new=site
                )
        for cond in evaluation.skips:
            if cond.key not in skips and cond.site is not case.node:
                yield observation("test-skipped", f"{case.name[0]} may skip every test near it", new=cond.site)
        if new.idioms.discards_result(case) and not any(map(new.idioms.discards_result, old_setup)):
            text = f"{case.name[0]} no longer exits with the result of the tests"
            yield observation("runner-subverted", text, new=case.node, basis="proved")
