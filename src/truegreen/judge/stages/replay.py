"""The stage that runs the base's tests on the changed source."""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace

from truegreen.core.change import Change, MemoryFiles
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.oracle.ignored_plugins import newly_ignored
from truegreen.judge.replay.causes import with_replay_results
from truegreen.judge.replay.comparison import Replay
from truegreen.judge.replay.narrowing import completed, tests_to_replay
from truegreen.judge.scan import is_test_code, scan_change
from truegreen.judge.stages.flaky import confirm_lost_tests
from truegreen.runners.results import CheckRun


def replay(judge: JudgeContext, facts: Facts) -> Facts:
    """Run the base's tests and configuration on the changed source, unless that is a tree which has been run."""
    scan = facts.scan
    tree = judge.store.edited(facts.head, scan.oracle.base_oracle(), modes_from=judge.base)
    known = {judge.base: facts.base_run, facts.head: facts.run}
    run = known.get(tree) or _run(judge, facts, tree)
    comparison = Replay(scan, facts.base_run, run, facts.run)
    if not run.green and _is_in_doubt(comparison):
        tree, comparison = _with_renames(judge, facts) or (tree, comparison)
    lost, facts = confirm_lost_tests(judge, facts, comparison, tree)
    found = [*with_replay_results(comparison, lost), *newly_ignored(scan.oracle, judge.copies.ignored)]
    return replace(facts, replay=comparison, replay_tree=tree, on_check=tuple(found))


def _is_in_doubt(comparison: Replay) -> bool:
    return any(edit.state != "kept" for edit in comparison.scan.suite.edits) or bool(comparison.lost_tests())


def _with_renames(judge: JudgeContext, facts: Facts) -> tuple[str, Replay] | None:
    """The replay of the base's tests with the source's renames applied to them, if they all pass that way."""
    from truegreen.judge.replay.renamed_tests import renamed_tests

    change = facts.scan.change
    renamed = renamed_tests(change, partial(is_test_code, facts.scan.oracle))
    if not renamed:
        return None
    files = [
        file for file in change.files if file.path not in renamed or renamed[file.path] != change.head.read(file.path)
    ]
    scan = scan_change(
        Change(MemoryFiles(renamed, change.base), change.head, files), judge.settings, judge.options.folder
    )
    tree = judge.store.edited(facts.head, scan.oracle.base_oracle(), modes_from=judge.base)
    why = "running the base's tests with the new names"
    run = facts.run if tree == facts.head else judge.checker.run(tree, why, log="replay-renamed")
    return (tree, Replay(scan, facts.base_run, run, facts.run)) if run.green else None


def _run(judge: JudgeContext, facts: Facts, tree: str) -> CheckRun:
    why, chosen = "running the base's tests on the change", tests_to_replay(facts.scan, facts.base_run, facts.run)
    if chosen is not None:
        part = judge.checker.run(tree, why, only=chosen, log="replay") if chosen else CheckRun((), {})
        if whole := completed(part, chosen, facts.scan, facts.run):
            return whole
    return judge.checker.run(tree, why, log="replay")
