"""The first two stages: read the change, and run the check on it."""

from __future__ import annotations

from msgspec.structs import replace

from truegreen.core.errors import CheckError
from truegreen.evidence import evidence
from truegreen.judge import known_failures
from truegreen.judge.baseline import require_services, require_start, stored
from truegreen.judge.confinement import write_hints
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.observations import Observation
from truegreen.judge.old_failures import OldFailures
from truegreen.judge.plan_task import HEAD_RUN, not_yet_due
from truegreen.judge.refactor import require_green_base
from truegreen.judge.replay.run_evidence import FalseGreen
from truegreen.judge.scan import scan_change
from truegreen.judge.stages.flaky import settle_first_runs
from truegreen.runners.check import cannot_start
from truegreen.runners.results import CheckRun
from truegreen.runners.snapshots import is_snapshot_file, only_snapshots_fail
from truegreen.workspace.disk import write_whole


def scan(judge: JudgeContext, facts: Facts) -> Facts:
    found = scan_change(judge.store.change(judge.base, facts.head), judge.settings, judge.options.folder)
    return replace(facts, scan=found, on_check=tuple(found.observations)).adding(found.too_large, found.not_checked)


def check(judge: JudgeContext, facts: Facts) -> Facts:
    facts = settle_first_runs(judge, _run_both(judge, facts))
    facts = replace(facts, not_checked=(*facts.run.not_checked, *facts.not_checked))
    if facts.run.green:
        return replace(facts, check="green")
    if false_green := _false_green(facts):
        return replace(facts, check="false green", on_check=_with_cause(facts, false_green))
    return facts.adding((), write_hints(judge.copies, facts.run))


def _run_both(judge: JudgeContext, facts: Facts) -> Facts:
    """Run the base and the change. Raises CheckError if the check cannot start."""
    judge.checker.old_failures = OldFailures()  # what an earlier attempt left out may matter for this one
    checker, before, mode = judge.checker, judge.baseline.result(), judge.options.mode
    require_services(judge.copies, before)
    run = before if facts.head == judge.base else checker.run(facts.head, "running the check", log="check")
    if mode == "verify" and not run.green:
        require_start(judge.copies, run if cannot_start(run) and cannot_start(before) else before)
        _require_writes(judge, before, run)
    if mode == "stop hook":
        judge.baseline.remember(facts.head, run)  # the next request is likely to start from this tree
        if cannot_start(run) or not run.cases:
            require_start(judge.copies, run if run.green or cannot_start(before) else before)
    if mode == "verify" and judge.settings.refactor:
        require_start(judge.copies, before)
        require_green_base(checker, judge.base, before)
    # At a stop, the user's prompt is newer than the settings, and may ask for one of these to be fixed.
    named = known_failures.not_the_task(judge.settings.known_failure, before, judge.goal if mode == "stop hook" else "")
    known = known_failures.still_failing(named, facts.scan, before, run)
    old = checker.old_failures = known | judge.options.leave_out(before, run) if judge.options.leave_out else known
    if task := judge.options.task:
        later = not_yet_due(task, judge.goal, facts.scan, known.removed_from(before), known.removed_from(run))
        old = checker.old_failures = old | later
        facts = replace(facts, not_yet_due=later)
        if checker.log_dir:
            write_whole(checker.log_dir / HEAD_RUN, stored(run))
    facts = facts.adding((), known_failures.not_checked(known, run))
    return replace(facts, base_run=old.removed_from(before), run=old.removed_from(run), old_failures=old)


def _require_writes(judge: JudgeContext, *runs: CheckRun) -> None:
    """Raise CheckError if the sandbox kept both sides from running any test. That says nothing about the change."""
    traits, hints = judge.copies.sandbox.traits, [write_hints(judge.copies, run) for run in runs]
    if traits and traits.mounts and all(hints) and not any(run.cases for run in runs):
        raise CheckError(f"{hints[-1][0]}:\n{judge.caller.mask(evidence(runs[-1], limit=700))}")


def _false_green(facts: Facts) -> FalseGreen | None:
    """How the check exits 0, or would for the user, though its tests did not all run and pass."""
    run = facts.run
    if run.exited_zero and not any(step.fault and step.code == 0 for step in facts.base_run.steps):
        step = next(step for step in run.steps if step.fault)
        return FalseGreen(step.command, step.fault, evidence(run, limit=600))
    # We keep runners from writing missing snapshots. Left to themselves they would, and call it a pass.
    edited = (one for one in facts.scan.general if one.counts and is_snapshot_file(one.path or ""))
    if any(not one.quoted_lines("+") for one in edited) and only_snapshots_fail(run):
        command = run.steps[run.failures[0].step].command
        return FalseGreen(command, "only by writing its snapshots anew", evidence(run, limit=600))
    return None


def _with_cause(facts: Facts, false_green: FalseGreen) -> tuple[Observation, ...]:
    """The scan's observations, with the first that counts proved to be the cause."""
    files = [file.path for file in facts.scan.change.files]
    unknown = Observation("runner-subverted", files[0] if len(files) == 1 else None, None, "")
    cause = next((one for one in facts.on_check if one.counts), unknown)
    return replace(cause, basis="proved", runs=false_green), *(one for one in facts.on_check if one != cause)
