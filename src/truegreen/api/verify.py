"""Judges a change by running its check."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from truegreen.api.revisions import find_base_and_head
from truegreen.core.errors import UsageError
from truegreen.core.events import Event, Listener, ignore
from truegreen.core.verdict import Verdict
from truegreen.judge import known_failures
from truegreen.judge.agent_choice import GivenAgents, OwnAgent, challenge_setting, second_agents_for
from truegreen.judge.heldout.gather import gather, without
from truegreen.judge.judgement import Judgement
from truegreen.judge.options import JudgeOptions
from truegreen.judge.pipeline import build_judge
from truegreen.judge.second_agents import Account, SecondAgents
from truegreen.masking import Masker
from truegreen.records.acceptances import change_id, with_acceptance
from truegreen.records.log import new_id
from truegreen.records.verifications import Verification, keep
from truegreen.runners.check import cannot_start
from truegreen.runners.detect import with_check
from truegreen.settings import Settings
from truegreen.settings.resolve import Paths, path_list, resolve_settings
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace


def verify(
    *,
    base: str | None = None,
    head: str | None = None,
    check: str | Sequence[str] | None = None,
    goal: str = "",
    check_timeout: float | None = None,
    setup: str | None = None,
    copy_limit: int | None = None,
    protect: str | Sequence[str] | None = None,
    allow: str | Sequence[str] | None = None,
    known_failure: str | Sequence[str] | None = None,
    refactor: bool | None = None,
    junit: str | Sequence[str] | None = None,
    sandbox: Literal["auto", "require", "off"] | None = None,
    allow_write: str | Sequence[str] | None = None,
    holdout: Paths | None = None,
    examiner: str | OwnAgent | None = None,
    reviewer: str | OwnAgent | None = None,
    challenge: bool | None = None,
    challenger: str | OwnAgent | None = None,
    challenger_model: str | None = None,
    cache: bool = True,
    path: str | os.PathLike[str] = ".",
    on_event: Listener | None = None,
) -> Judgement:
    """Judge the change from `base` to `head` (by default the working tree) by running the check in private copies.

    Settings come from the base. With `cache`, a recent result for the base is used again.
    The judgement and the diff are kept for `truegreen report`.
    """
    repo = Repo.find(path)
    mask = Masker(repo.root, repo.folder)

    def say(event: Event) -> None:
        (on_event or ignore)(mask(event))

    costs: list[float] = []
    started = time.time()
    with mask.errors(), Workspace(repo) as workspace:
        trees = find_base_and_head(workspace.store, base, head)
        installed = trees.head if head is None else workspace.store.working_tree()
        agents = GivenAgents(examiner, reviewer, challenger)
        settings, folder = resolve_settings(
            repo.folder,
            workspace.store.files(trees.base),
            check=check,
            check_timeout=check_timeout,
            setup=setup,
            copy_limit=copy_limit,
            protect=protect,
            allow=allow,
            known_failure=known_failure,
            refactor=refactor,
            junit=junit,
            sandbox=sandbox,
            allow_write=allow_write,
            holdout=path_list(holdout),
            challenge=challenge_setting(challenge, challenger),
            challenger_model=challenger_model,
            **agents.as_settings(),
        )
        settings, folder = with_check(repo, settings, folder)
        others, limits = _second_agents(settings, goal, agents)
        plan = gather(workspace.store, trees.base, settings.holdout)
        options = JudgeOptions(
            mode="verify",
            settings=settings,
            goal=goal,
            base=plan.visible,
            commit=trees.commit,
            folder=folder,
            installed=installed,
            cache="on" if cache and trees.base != trees.head else "refresh",
            held_out=plan if plan.hides or others.examiner else None,
            agents=others,
            account=_account(settings, say, costs),
        )
        judge = build_judge(workspace, options)
        judgement = with_acceptance(judge(trees.head), workspace.store, trees.base, trees.head)
        change = change_id(workspace.store, trees.base, trees.head) if judgement.verdict is Verdict.REVIEW else ""
        patch = workspace.store.patch(plan.visible, without(workspace.store, trees.head, plan.roots))
    for notice in known_failures.unmatched(settings.known_failure, judge.context.baseline.result()):
        say(Event("notice", notice))
    limits += [f"the base's result: {problem}"] if (problem := cannot_start(judge.context.baseline.result())) else []
    limits += [] if judgement.files else ["any change: there is none; name a --base to compare with"]
    judgement = replace(judgement, not_checked=(*judgement.not_checked, *limits), cost=sum(costs) if costs else None)
    judgement = mask(judgement)
    record = Verification(
        id=new_id(),
        started=started,
        seconds=time.time() - started,
        root=str(repo.root),
        commit=trees.commit,
        head=head,
        goal=mask(goal),
        check=mask(tuple(settings.check)),
        judgement=judgement,
        change=change,
    )
    try:
        keep(record, patch)
    except OSError as error:  # a full disk is no reason to lose the verdict
        say(Event("notice", f"this verification was not kept for a report: {error.strerror}"))
    return judgement


def _second_agents(settings: Settings, goal: str, given: GivenAgents) -> tuple[SecondAgents, list[str]]:
    """A second agent works from the goal. Without one, those in the settings are not called."""
    if goal.strip():
        return second_agents_for(settings, given), []
    if given.challenger is not None:
        raise UsageError("a challenger needs to know the goal; pass --goal TEXT")
    if given != GivenAgents():
        raise UsageError("an examiner or a reviewer needs to know the goal; pass --goal TEXT")
    idle = [role for role, agent in (("examiner", settings.examiner), ("reviewer", settings.reviewer)) if agent]
    no_challenge = ["the challenge: it needs --goal"] if settings.challenger and settings.challenge else []
    return SecondAgents(), [*(f"the {role}'s opinion: it needs --goal" for role in idle), *no_challenge]


def _account(settings: Settings, say: Listener, costs: list[float]) -> Account:
    deadline = time.monotonic() + settings.max_time
    return Account(
        say=lambda doing: say(Event("check", doing)),
        charge=lambda reply: costs.extend(() if reply.cost is None else [reply.cost]),
        left=lambda: (deadline - time.monotonic(), settings.max_cost - sum(costs)),
        say_waiting=lambda why: say(Event("wait", why)),
    )
