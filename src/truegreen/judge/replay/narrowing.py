"""Runs only those of the base's tests whose results the change's edits to test files can affect."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from truegreen.judge.code import Code
from truegreen.judge.oracle import Role
from truegreen.judge.scan import Scan
from truegreen.judge.testdiff.modules import Module
from truegreen.judge.testdiff.names import SELF
from truegreen.languages.tree import Node, dotted, last_name, walk
from truegreen.runners.results import CaseResult, CheckRun

LEAST_SECONDS = 5.0  # a quicker check is replayed whole


def tests_to_replay(scan: Scan, base: CheckRun, head: CheckRun) -> list[CaseResult] | None:
    """The base's tests in the edited files, and those that it failed or that the head does not pass. None for all.

    Any other test has the same code and source in the replay as in the head, where it passed.
    """
    paths = set(scan.oracle.base_oracle())
    has_results = {case.step for case in base.cases.values()} == set(range(len(head.steps)))
    is_known = has_results and all(case.path and case.outcome != "broken" for case in base.cases.values())
    if head.seconds < LEAST_SECONDS or not is_known:
        return None
    if any(not step.green and not any(case.step == n for case in base.failures) for n, step in enumerate(base.steps)):
        return None
    old, new = (Code(side, scan.oracle) for side in (scan.change.base, scan.change.head))
    folders, importable = set(), []
    for path in paths:
        before, after = old.tests_in(path), new.tests_in(path)
        modules = [module for module in (before, after) if module]
        if scan.oracle.role(path) is not Role.TEST or not modules or not all(module.cases for module in modules):
            return None
        if modules[0].language.shares_folder:  # each package has its own process
            folders.add(posixpath.dirname(path))
        elif set(_lasting(before)) != set(_lasting(after)):
            return None
        else:
            importable.append(modules[0])
    if _is_named_elsewhere(importable, scan, paths):
        return None
    chosen = [
        case
        for case in base.cases.values()
        if case.path in paths
        or posixpath.dirname(case.path or "") in folders
        or case.outcome == "failed"
        or head.outcome(case.id) != case.outcome
    ]
    # Whole files, since the changed source may give a test other rows, and a test may need those before it.
    files = {(case.step, case.path) for case in chosen}
    return [case for case in base.cases.values() if (case.step, case.path) in files]


def completed(part: CheckRun, chosen: list[CaseResult], scan: Scan, head: CheckRun) -> CheckRun | None:
    """The replay's results, with the head's for the other files. None if a failure shows that all should be run."""
    files = {case.path for case in chosen} | set(scan.oracle.base_oracle())
    if not all(case.id in part.cases for case in chosen) or (not part.green and not part.failures):
        return None
    others = {name: case for name, case in head.cases.items() if case.path not in files}
    ran = {step.command: step for step in part.steps}
    return replace(part, steps=tuple(ran.get(step.command, step) for step in head.steps), cases=others | part.cases)


def _is_named_elsewhere(modules: list[Module], scan: Scan, edited: set[str]) -> bool:
    """Whether another file may import any of these. The project is searched once for each language."""
    stems: dict[tuple[str, ...], set[str]] = {}
    for module in modules:
        stems.setdefault(module.language.suffixes, set()).add(posixpath.splitext(posixpath.basename(module.path))[0])
    return any(not edited.issuperset(scan.change.head.containing(names, suffixes)) for suffixes, names in stems.items())


def _lasting(module: Module | None) -> Iterator[str]:
    """The statements that may affect tests in other files: those run on loading, and writes to shared objects."""
    if not module:
        return
    yield from (node.text for node in module.root.kids if _runs_on_loading(node, module))
    local = {*SELF, *(node.target.value for node in walk(module.root) if node.kind in ("assign", "param"))}
    for node in walk(module.root):
        if node.kind == "assign" and node.target.kind in ("attr", "index"):
            if re.split(r"\W", node.target.text)[0] not in local:
                yield node.text
        elif node.kind == "call" and (
            dotted(node.callee) in module.idioms.attribute_setters or last_name(node) == "start"
        ):
            yield node.text


def _runs_on_loading(statement: Node, module: Module) -> bool:
    """True for a statement that neither defines something nor declares tests."""
    if statement.kind in ("import", "func", "class", "assign", "str"):
        return False
    return not any(statement.start <= case.node.start < statement.end for case in module.cases)
