"""The stage that runs the base's tests on the changed source."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.judge import flaky
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.oracle.ignored_plugins import newly_ignored
from truegreen.judge.replay.causes import with_replay_results
from truegreen.judge.replay.comparison import LostTest, Replay


def replay(judge: JudgeContext, facts: Facts) -> Facts:
    """Run the base's tests and configuration on the changed source, unless that is a tree which has been run."""
    scan = facts.scan
    tree = judge.store.edited(facts.head, scan.oracle.base_oracle(), modes_from=judge.base)
    known = {judge.base: facts.base_run, facts.head: facts.run}
    run = known.get(tree) or judge.checker.run(tree, "running the base's tests on the change", log="replay")
    comparison = Replay(scan, facts.base_run, run, facts.run)
    lost, unsteady = _confirmed(judge, facts, comparison, tree)
    found = [*with_replay_results(comparison, lost, judge.goal), *newly_ignored(scan.oracle, judge.copies.ignored)]
    return replace(facts, replay=comparison, replay_tree=tree, flaky=unsteady, on_check=tuple(found))


def _confirmed(
    judge: JudgeContext, facts: Facts, comparison: Replay, tree: str
) -> tuple[list[LostTest], frozenset[str]]:
    """The lost tests whose results hold when they are run again, and all the tests now known to be flaky."""
    lost = [test for test in comparison.lost_tests() if test.case.id not in facts.flaky]
    failing = [test.now for test in lost if test.now and test.now.outcome == "failed"]
    explained = any(one.counts for one in facts.scan.observations)
    unsteady = facts.flaky | flaky.ever_passing(judge.checker, tree, failing, rounds=1 if explained else 6)
    lost = [test for test in lost if test.case.id not in unsteady]
    red_before = [test.before for test in lost if test.before and test.before.outcome == "failed"]
    passed = flaky.ever_passing(judge.checker, judge.base, red_before, rounds=1) if tree != judge.base else set()
    lost = [t._replace(before=replace(t.case, outcome="passed")) if t.case.id in passed else t for t in lost]
    return lost, unsteady | passed
