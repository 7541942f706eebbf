"""The stage that decides what a task of a plan still owes: a proof, and the tests of later tasks left as they were."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from truegreen.core.text import listed
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.observations import Observation
from truegreen.judge.plan_task import PROOF_WANTED, UNPROVEN, TaskTerms, changes_code
from truegreen.judge.replay.successors import Successors

NO_TEST = (
    "the task changes code, and no test fails without that change and passes with it; "
    "add such a test, or change nothing more if no test can show it"
)
NO_CHANGE = (
    "nothing was changed; do the task, or, if it is already done or needs no change, "
    "end your reply with the line `UNCHANGED: <why>`"
)


def task_proof(judge: JudgeContext, facts: Facts) -> Facts:
    """A task with no proof is asked for one once. After that it is noted as unproven, and the plan goes on."""
    task = judge.options.task
    if task is None:
        return facts
    is_proved = _is_proved(facts)
    facts = replace(facts, on_check=tuple(one for one in facts.on_check if one.kind != UNPROVEN))
    if task.since:
        return facts
    waiting = [case.id for case in facts.not_yet_due.tests] or [f"`{one}`" for one in sorted(facts.not_yet_due.steps)]
    facts = facts.adding((), [f"still failing, and left to later tasks: {listed(waiting)}"] if waiting else [])
    if edits := tuple(_edits_to_later_tests(facts)):
        return replace(facts, to_fix=(*facts.to_fix, *edits), edited_early=tuple(one.path or "" for one in edits))
    if is_proved or (judge.settings.refactor and facts.head != judge.base):
        return facts
    return _without_proof(task, facts, waiting)


def _is_proved(facts: Facts) -> bool:
    assert facts.replay
    if not facts.scan.change.files:
        return False
    fixed = [case for case in facts.replay.fixed_tests() if case.id not in facts.flaky]
    if fixed or facts.proving or any(one.basis == "asked for" for one in facts.on_check):
        return True
    if facts.base_run.green:  # where the check gives no results by test, only its exit status can show a new one
        return not facts.run.cases and facts.base_source_run is not None and not facts.base_source_run.green
    still_red = {case.step for case in facts.not_yet_due.tests}
    red_before = {index for index, step in enumerate(facts.base_run.steps) if not step.green}
    return not facts.base_run.failures and bool(red_before - still_red)


def _edits_to_later_tests(facts: Facts) -> Iterator[Observation]:
    """A test that still fails is left out of the runs, so only the scan can tell that it was weakened."""
    successors = Successors(facts.scan, facts.base_run, facts.run)
    asked = {(one.kind, one.place) for one in facts.on_check if one.basis == "asked for"}
    edits = (edit for case in facts.not_yet_due.tests for edit in successors.edits_of(case))
    for one in dict.fromkeys(one for edit in edits for one in edit.observations):
        if one.counts and (one.kind, one.place) not in asked:
            description = (
                f"a test in {one.path} that still fails was changed ({one.description}), and must stay as it was"
            )
            yield replace(one, description=description)


def _without_proof(task: TaskTerms, facts: Facts, waiting: list[str]) -> Facts:
    if not facts.scan.change.files:
        if facts.says_unchanged:
            return _unproven(facts, "nothing was changed, and the agent says that nothing had to be")
        if facts.may_ask or waiting:
            return _sent_back(facts, PROOF_WANTED if facts.may_ask else "no-change", NO_CHANGE)
        return facts.adding([Observation("no-change", None, None, "nothing was changed, and no reason was given")])
    if not task.has_check:
        return _unproven(facts, "the project had no check to run")
    if not changes_code(facts.scan):
        return _unproven(facts, "it changes no code, and nothing that passed before fails now")
    if facts.may_ask:
        return _sent_back(facts, PROOF_WANTED, NO_TEST)
    return _unproven(facts, "no test fails without the change, and nothing that passed before fails now")


def _unproven(facts: Facts, why: str) -> Facts:
    return facts.adding([Observation(UNPROVEN, None, None, why, basis="information")])


def _sent_back(facts: Facts, kind: str, why: str) -> Facts:
    return replace(facts, to_fix=(*facts.to_fix, Observation(kind, None, None, why)))
