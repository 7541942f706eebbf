"""Chooses the head's tests that may stand in for the old ones, and the source files in which to watch them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from truegreen.judge.code import Code
from truegreen.judge.oracle import Role
from truegreen.judge.replay.comparison import Replay
from truegreen.judge.scan import Scan
from truegreen.judge.strength.doubts import Doubt
from truegreen.judge.testdiff.evaluation import Evaluation
from truegreen.judge.testdiff.modules import declared_names
from truegreen.judge.trace.selection import tests_to_trace
from truegreen.languages import language_for
from truegreen.languages.idioms import idioms_of
from truegreen.languages.tree import Node, walk
from truegreen.runners.results import CaseResult

MOST_FILES = 40
_MOST_READ = 3000


def source_files(replay: Replay, doubts: Sequence[Doubt], old_code: Code) -> list[str]:
    """The source in the tests' languages. Of a large project, the files that the tests name most."""
    before = replay.scan.suite.before
    tests = {doubt.edit.old.path if doubt.edit else doubt.old[0].path or "" for doubt in doubts}
    suffixes = sorted({suffix for path in tests if (one := language_for(path)) for suffix in one.suffixes})
    every = old_code.files.containing([""], suffixes) if suffixes else []
    paths = [path for path in every if replay.scan.oracle.role(path) is Role.SOURCE]
    if len(paths) <= MOST_FILES:
        return paths
    evaluations = [before[doubt.edit.old] for doubt in doubts if doubt.edit and doubt.edit.old in before]
    used = {word for one in evaluations for node in nodes_of(one) for word in node.value.split(".")}
    words = {word for path in tests for word in re.findall(r"\w+", f"{path} {old_code.text(path)}")}
    folders = set(map(posixpath.dirname, tests))

    def nearness(path: str) -> tuple[bool, int]:
        return posixpath.dirname(path) in folders, len(words.intersection(re.findall(r"\w+", path)))

    def relevance(path: str) -> int:
        declared = declared_names(old_code.text(path))
        return 5 * len(declared & used) + len(declared & words) + 5 * sum(nearness(path))

    return sorted(sorted(paths, key=nearness, reverse=True)[:_MOST_READ], key=relevance, reverse=True)[:MOST_FILES]


def added_tests(replay: Replay) -> list[CaseResult]:
    return [c for c in replay.head.cases.values() if c.outcome == "passed" and c.id not in replay.mix.cases]


def candidates(replay: Replay, doubts: Sequence[Doubt], sources: Sequence[str]) -> list[CaseResult]:
    """The head's tests, likeliest first: the doubted ones' new forms, other changed ones, and more as time allows."""
    own = [case for doubt in doubts for case in doubt.new if case.outcome == "passed"]
    found = {case.id: case for case in (*own, *added_tests(replay), *tests_to_trace(replay, sources[:5]))}
    return list(found.values())


def moved_data(scan: Scan) -> dict[str, str]:
    """The new path of each file of test data that moved with its contents unchanged."""
    change = scan.change
    data = [file for file in change.files if scan.oracle.role(file.path) is Role.DATA]
    arrived = {change.head.read(file.path): file.path for file in data if file.added}
    left = {file.path: change.base.read(file.path) for file in data if file.deleted}
    return {path: arrived[content] for path, content in left.items() if content and content in arrived}


def unreliable_tests(replay: Replay) -> set[str]:
    """The head's tests that notice wrong answers here, and may still check less than the old ones.

    They have a new mock of the project, a new condition on the machine, or let some particular other value pass.
    """
    suite = replay.scan.suite
    old_keys = {node.key for one in suite.before.values() for node in nodes_of(one)}
    old_form = {ref: suite.before.get(edit.old) for edit in suite.edits for ref in edit.new[:1]}
    known = {key for one in suite.before.values() for key in _exemptions(one, set())}
    refs = set(suite.mocking)
    for ref, evaluation in suite.after.items():
        own = old_form.get(ref)
        if set(_exemptions(evaluation, old_keys)) - (set(_exemptions(own, set())) if own else known):
            refs.add(ref)
    return {case.id for ref in refs for case in replay.results_for(ref)}


def nodes_of(evaluation: Evaluation) -> Iterator[Node]:
    conditions = {cond.key: cond.expression for one in evaluation.assertions for cond in one.conditions}
    claims = (node for one in evaluation.assertions for node in one.claim.nodes)
    return walk(*claims, *conditions.values(), *evaluation.steps)


def _exemptions(evaluation: Evaluation, old_keys: set[int]) -> Iterator[int]:
    """A key for each skip, condition and alternative that wrong answers on this machine may not reveal."""
    yield from (cond.key for cond in evaluation.skips)
    for one in evaluation.assertions:
        claim = one.claim
        if claim.relation == "one of" or (claim.subject.kind, claim.subject.value) == ("op", "or"):
            yield claim.key
        for cond in (cond for cond in one.conditions if cond.kind in ("if", "skip")):
            parts = list(walk(cond.expression))
            has_new_value = any(part.kind in ("num", "str") and part.key not in old_keys for part in parts)
            if any(map(_names_the_machine, parts)) or (has_new_value and any(part.kind == "call" for part in parts)):
                yield cond.key


def _names_the_machine(node: Node) -> bool:
    words = re.findall(r"\w+", node.value.lower()) if node.kind in ("name", "attr") else []
    return any(word in idioms_of(node).machine_words for word in words)
