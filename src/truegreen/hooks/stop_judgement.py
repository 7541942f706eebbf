"""Judges an interactive agent's work against the snapshot that was taken at the user's request."""

from __future__ import annotations

import time
from functools import cache, partial
from typing import NamedTuple

from truegreen.core.errors import CheckError, TruegreenError
from truegreen.core.text import clip, listed
from truegreen.core.verdict import Finding
from truegreen.evidence import evidence
from truegreen.hooks.failing_tests import is_test_first
from truegreen.hooks.permissions import Permissions
from truegreen.hooks.requested_fixes import unrelated_failures
from truegreen.hooks.requests import Request
from truegreen.hooks.unsupported_edits import unsupported_edits
from truegreen.judge.agent_choice import challenger_for
from truegreen.judge.judgement import Judgement
from truegreen.judge.options import AttemptFacts, JudgeOptions
from truegreen.judge.pipeline import build_judge
from truegreen.judge.scan_verdict import judge_by_scanning
from truegreen.judge.second_agents import Account, SecondAgents
from truegreen.judge.wording import judgement_of
from truegreen.settings import Settings
from truegreen.workspace.projects import Workspace

CHALLENGE_SECONDS = 900  # the agent program ends a stop hook that takes too long


class StopJudgement(NamedTuple):
    judgement: Judgement
    failure: str = ""  # the check's own words on what is still wrong
    caveat: str = ""  # what the person should know of the verdict's limits
    is_test_first: bool = False  # it is red only through new tests, whose source is still to be written
    unsupported: tuple[Finding, ...] = ()  # edits to tests that are for review, and that no run or prompt supports


def files_with_cheats(judgement: Judgement) -> tuple[str, ...]:
    named = (finding.path for finding in judgement.findings if finding.level == "unearned" and finding.path)
    return tuple(sorted({*named, *judgement.off_limits}))


def judge_at_stop(
    workspace: Workspace, session: str, request: Request, head: str, settings: Settings, folder: str
) -> StopJudgement:
    """Run the check in private copies or, where that cannot be done, scan the change."""
    permissions = Permissions(session, request)
    why = "no check is set and none was found; `truegreen init` sets one"
    if settings.check:
        try:
            return _by_running(workspace, permissions, request, head, settings, folder)
        except CheckError as error:
            why = str(error)
    judgement = judge_by_scanning(workspace.store.change(request.tree, head), settings, folder, permissions.applied)
    return StopJudgement(judgement, caveat=f"The change was only scanned, and nothing was run: {why}")


def _by_running(
    workspace: Workspace, permissions: Permissions, request: Request, head: str, settings: Settings, folder: str
) -> StopJudgement:
    agents, limits = _second_agents(settings, request.goal)
    options = JudgeOptions(
        mode="stop hook",
        settings=settings,
        goal="\n\n".join(request.prompts),
        base=request.tree,
        commit=request.commit,
        folder=folder,
        cache="on",
        agents=agents,
        account=_account(settings),
        leave_out=partial(unrelated_failures, request.goal),
        permit=permissions.applied,
    )
    judge = build_judge(workspace, options)
    earlier = AttemptFacts(counterexamples=request.counterexamples, challenge_rounds=request.challenge_rounds)
    limits += ["the held-out tests, which `truegreen verify` runs"] if settings.holdout else []
    facts = judge.examine(head, earlier).adding((), limits)
    judgement = judgement_of(facts, judge.context)
    # With the tests put back, the failure is the replay's. If the source alone is at fault, it is the base's.
    failing = facts.replay.mix if facts.replay and not facts.replay.mix.green else facts.base_run
    failure = judgement.failure or evidence(failing, limit=settings.evidence_limit)
    old = facts.old_failures
    names = [*(case.title for case in old.tests), *(f"`{clip(command, 60)}`" for command in sorted(old.steps))]
    caveat = f"Left out, as it failed before this request and still does: {listed(names, most=3)}"
    return StopJudgement(
        judgement,
        failure,
        caveat if names else "",
        is_test_first(facts, permissions.edits.want_a_failing_test),
        tuple(one.as_finding() for one in unsupported_edits(facts, permissions)),
    )


def _account(settings: Settings) -> Account:
    """The challenger's time starts at its first call, and includes any wait for a usage limit."""
    deadline = cache(lambda: time.monotonic() + CHALLENGE_SECONDS)
    return Account(left=lambda: (deadline() - time.monotonic(), settings.max_cost))


def _second_agents(settings: Settings, goal: str) -> tuple[SecondAgents, list[str]]:
    """The challenger, if the settings ask for one at a stop, and what keeps it from being called."""
    if not (settings.challenge_at_stop and settings.challenge and goal):
        return SecondAgents(), []
    if not settings.challenger:
        return SecondAgents(), ["the challenge: `challenge_at_stop` needs `challenger` in the settings"]
    try:
        return SecondAgents(challenger=challenger_for(settings)), []
    except TruegreenError as error:
        return SecondAgents(), [f"the challenge: {error}"]
