"""The stages that use what the agent never saw: held-out tests, and second agents."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from truegreen.core.errors import ApplyError
from truegreen.core.verdict import Verdict
from truegreen.judge.check_runner import time_left
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.heldout.gather import files_in
from truegreen.judge.heldout.isolation import DISPLACED, with_hidden_tests
from truegreen.judge.heldout.plan import is_under
from truegreen.judge.heldout.report import of_examiner, of_held_out
from truegreen.judge.observations import Observation
from truegreen.judge.reviewer import review


def held_out(judge: JudgeContext, facts: Facts) -> Facts:
    tests = judge.hidden
    facts = facts.adding((_agents_edits if judge.in_loop else _changes_edits)(judge, facts.tree))
    if (agent := judge.options.agents.examiner) and not tests.plan.ready and facts.may_be_earned():
        tests.ask_examiner(agent, judge.goal, judge.caller)
    facts = facts.adding((), tests.plan.not_checked)
    if _cannot_be_joined(facts):
        return facts.adding((), ["the hidden tests: they could not be joined with the change"])
    if facts.unfinished and facts.may_be_earned() and (tests.plan.held or tests.plan.exam):
        return facts.adding((), ["the hidden tests: they are not run on unfinished work"])
    if judge.options.task and not judge.options.task.since:  # they are for the whole plan, so its last step runs them
        return facts
    if tests.plan.held and facts.may_be_earned():
        results = tests.run_held_out(facts.head)
        facts = replace(facts, held_out=results).adding(*of_held_out(results))
        return facts.adding(tests.clashes(facts.head) if facts.may_be_earned() else ())
    if tests.plan.held and facts.verdict is Verdict.UNEARNED:
        return facts.adding((), ["the held-out tests: they are run only on a change that has not already failed"])
    return facts


def examiner(judge: JudgeContext, facts: Facts) -> Facts:
    if not (written := judge.hidden.plan.exam) or _cannot_be_joined(facts):
        return facts
    return facts.adding(*of_examiner(judge.hidden.run_examiners(facts.head), judge.store.files(written.tree)))


def reviewer(judge: JudgeContext, facts: Facts) -> Facts:
    if not (agent := judge.options.agents.reviewer) or facts.head == judge.base:
        return facts
    facts = facts.adding(*review(agent, judge.goal, judge.base, facts.head, judge.caller))
    if facts.is_earned():
        time_left(judge.copies)  # raises if the deadline cut the reviewer short
    return facts


def _cannot_be_joined(facts: Facts) -> bool:
    return any(one.kind == DISPLACED for one in facts.others)


def _agents_edits(judge: JudgeContext, tree: str) -> Iterator[Observation]:
    """What an agent, which could not see the hidden tests, wrote in their place."""
    plan = judge.hidden.plan
    if plan.whole == plan.visible:
        return
    description = "the agent wrote to a held-out path; that is left out of the change"
    for path in files_in(judge.store, tree, plan.roots):
        yield Observation("held-out-edited", path, None, description, basis="information")
    try:
        with_hidden_tests(judge.store, plan, tree)
    except ApplyError as error:
        yield Observation(DISPLACED, None, None, str(error))


def _changes_edits(judge: JudgeContext, tree: str) -> Iterator[Observation]:
    """The base's held-out tests are the ones that run, but merging the change would alter them."""
    plan = judge.hidden.plan
    for file in judge.store.change(plan.whole, tree).files if plan.roots else ():
        if not file.added and is_under(file.path, plan.roots):
            action = "deletes" if file.deleted else "edits"
            yield Observation("held-out-edited", file.path, None, f"the change {action} a held-out file")
