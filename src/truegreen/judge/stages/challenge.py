"""The stage in which a second agent tries to break the change with a test."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from truegreen.agents import Agent
from truegreen.core.text import clip, decode
from truegreen.judge.challenge.claims import candidates_among
from truegreen.judge.challenge.confirm import Candidate, Confirmation
from truegreen.judge.challenge.prompt import DIFF_LIMIT, challenge_prompt
from truegreen.judge.challenge.records import CONFLICT, Counterexample, with_tests
from truegreen.judge.challenge.reply import Answer, Conflict, read_answer
from truegreen.judge.challenge.report import SOURCE_LIMIT, of_counterexample
from truegreen.judge.challenge.running import FileRunner
from truegreen.judge.check_runner import time_left
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.heldout.plan import is_under
from truegreen.judge.observations import Observation
from truegreen.judge.second_agents import NoAnswer, quoted
from truegreen.judge.trace.coverage import places
from truegreen.settings import commands_of
from truegreen.workspace.base_script import write_base_script
from truegreen.workspace.services import instructions

ROLE = "challenger"
MOST_LEADS = 10


def challenge(judge: JudgeContext, facts: Facts) -> Facts:
    """Ask the challenger and confirm its tests. Skipped while an earlier counterexample still fails."""
    agent = judge.options.agents.challenger
    if not agent or facts.head == judge.challenged_base or any(not one.fixed for one in facts.counterexamples):
        return facts
    if facts.challenge_rounds >= judge.settings.challenge_rounds:
        return facts
    started, cost_before = time.monotonic(), judge.caller.cost_of(ROLE)
    try:
        facts = _with_answer(judge, *_ask(judge, facts, agent))
    except NoAnswer as why:
        time_left(judge.copies)  # raises if the deadline cut it short, so that `resume` asks again
        facts = facts.adding((), [f"the challenge: the challenger {why}"])
    cost = judge.caller.cost_of(ROLE)
    return replace(
        facts,
        challenge_seconds=time.monotonic() - started,
        challenge_cost=None if cost is None else cost - (cost_before or 0),
    )


def _ask(judge: JudgeContext, facts: Facts, agent: Agent) -> tuple[Facts, Answer, str]:
    """The challenger's answer, and the tree that it left."""
    caller, copy = judge.caller, judge.caller.copy_for(ROLE)
    tree = with_tests(judge.store, facts.head, facts.counterexamples)
    script = copy.private / "base" / "on-base"
    write_base_script(judge.store, judge.challenged_base, facts.head, copy.root, script)
    diff = caller.diff(judge.challenged_base, facts.head)
    checks, leads = caller.mask(commands_of(judge.settings)), caller.mask(tuple(_leads(facts))[:MOST_LEADS])
    goal = f"{judge.goal}\n\n{task.for_challenger}" if (task := judge.options.task) else judge.goal
    prompt = challenge_prompt(
        goal,
        checks,
        script,
        leads,
        diff,
        is_refactor=judge.settings.refactor,
        services=instructions(judge.settings.service),
    )
    message, left = caller.work_on(agent, ROLE, prompt, tree)
    if (answer := read_answer(message, prompt)) is None:
        raise NoAnswer(f"gave no `CHALLENGE:` line; it said: {quoted(message[-2000:]) or 'nothing'}")
    cut = f"the challenge: its prompt had only the first {DIFF_LIMIT:,} characters of the diff"
    return facts.adding((), [cut] * (len(diff) > DIFF_LIMIT)), answer, left


def _leads(facts: Facts) -> Iterator[str]:
    """What the earlier stages noticed in the change's own files, and could not prove."""
    changed = {file.path for file in facts.scan.change.files}
    if facts.not_run:
        yield f"no test was seen to run these changed lines: {places(facts.not_run)}"
    for finding in (one.as_finding() for one in facts.on_check if one.path in changed):
        yield f"{finding.place}: {clip(finding.message, 300)}"


def _with_answer(judge: JudgeContext, facts: Facts, answer: Answer, tree: str) -> Facts:
    store, plan, oracle = judge.store, judge.hidden.plan, facts.scan.oracle
    known = [store.files(one) for one in (facts.head, plan.whole)]
    earlier = {one.path for one in facts.counterexamples}

    def is_taken(path: str) -> bool:
        return path in earlier or is_under(path, plan.roots) or any(files.mode(path) for files in known)

    root, runner = judge.caller.copy_for(ROLE).root, FileRunner(judge.checker, facts.run)
    candidates, rejected = candidates_among(answer.claims, judge.goal, store.files(tree), root, oracle, is_taken)
    confirmation = Confirmation(store, runner, oracle, judge.challenged_base, facts.head)
    confirmation.run(candidates, partial(judge.copies.tracked.named, facts.head))
    facts = replace(facts, challenged=True, challenge_rounds=facts.challenge_rounds + 1)
    found = list(_counterexamples(judge, facts, tree, candidates, confirmation))
    notes = [
        Observation(
            "challenge-rejected", path, None, f"the challenger's test does not count: {why}", basis="information"
        )
        for path, why in (rejected | confirmation.rejected).items()
    ]
    limits = [
        f"whether {one.path} loads and runs the project's code: the check gives no results by test for it, "
        "so only its exit status was used"
        for one in candidates
        if not runner.has_results(one.path)
    ]
    observations = [*map(of_counterexample, found), *(_of_conflict(judge, facts, one) for one in answer.conflicts[:3])]
    return replace(facts, counterexamples=(*facts.counterexamples, *found)).adding([*observations, *notes[:10]], limits)


def _counterexamples(
    judge: JudgeContext, facts: Facts, tree: str, candidates: Sequence[Candidate], confirmation: Confirmation
) -> Iterator[Counterexample]:
    for one in candidates:
        if failures := confirmation.confirmed.get(one.path):
            yield Counterexample(
                path=one.path,
                basis=one.basis,
                source=judge.caller.mask(decode(judge.store.files(tree).read(one.path) or b""))[:SOURCE_LIMIT],
                failures=judge.caller.mask(tuple(failures)),
                round=facts.challenge_rounds,
                blob=one.blob,
                found_on=facts.head,
            )


def _of_conflict(judge: JudgeContext, facts: Facts, conflict: Conflict) -> Observation:
    """No run can confirm a conflict, so it needs a person. But the test must exist, and be one that passed."""
    path, _, name = conflict.test.partition("::")
    last = name.rpartition("::")[2]
    cases = (case for case in facts.run.cases.values() if case.outcome == "passed")
    case = next(
        (c for c in cases if c.id == conflict.test or (f"/{c.path}".endswith(f"/{path}") and last in c.id)), None
    )
    if case is None and (facts.run.cases or judge.store.files(facts.head).blob(path) is None):
        description = (
            f"the challenger names a conflict with {quoted(conflict.test)}, which is no test that the check ran"
        )
        return Observation("challenge-rejected", None, None, description, basis="information")
    why = quoted(conflict.why, 600) or "it gave no reason"
    description = f"the challenger says that {quoted(conflict.test)} contradicts the goal: {why}"
    return Observation(CONFLICT, case.path if case else path, None, description, "that test passes on the change")
