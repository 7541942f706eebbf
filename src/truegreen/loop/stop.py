"""Decides when a run is over, and why."""

from __future__ import annotations

from collections.abc import Sequence

from truegreen.core.text import count
from truegreen.core.verdict import Verdict
from truegreen.judge.judgement import Judgement
from truegreen.judge.plan_task import PROOF_WANTED
from truegreen.records.model import Attempt, Outcome, Spent, StopReason
from truegreen.settings import Settings


def stop(attempts: Sequence[Attempt], spent: Spent, limits: Settings, answered: int = 0) -> Outcome | None:
    """The last judgement counts before the budget is looked at, so that a late success is a success.

    The first `answered` attempts came before the person's last reply, and count only towards the budget.
    """
    used_up, recent = _out_of_budget(attempts, spent, limits), attempts[answered:]
    may_ask = used_up is None and limits.steer != "naive" and _has_new_question(attempts)
    return (_settled(recent, may_ask) if recent else None) or used_up


def _has_new_question(attempts: Sequence[Attempt]) -> bool:
    """Whether the agent is yet to be asked for a test, or whether a red test had to change. Each is asked once."""
    last = attempts[-1].judgement if attempts else None
    earlier = [attempt.judgement for attempt in attempts[:-1] if attempt.judgement]
    if last and last.is_only_unproven:
        return bool(last.files) and not any(one.is_only_unproven for one in earlier)
    return bool(last and last.adjusted) and not any(one.adjusted for one in earlier)


def gave_up(attempts: Sequence[Attempt], why: StopReason, reason: str) -> Outcome:
    judgement = attempts[-1].judgement if attempts else None
    return Outcome(judgement.verdict if judgement else Verdict.RED, why, reason)


def out_of_time(attempts: Sequence[Attempt], limits: Settings) -> Outcome:
    """The outcome when the time ends in the middle of a step. An unfinished judgement is never a pass."""
    reason = f"the budget of {limits.max_time:g} seconds is used up"
    if attempts and not attempts[-1].judgement:
        reason += f" before attempt {attempts[-1].number} was judged"
    return gave_up(attempts, "time", reason)


def _settled(attempts: Sequence[Attempt], may_ask: bool) -> Outcome | None:
    *earlier, last = attempts
    assert last.judgement
    verdict = last.judgement.verdict
    if last.blocked is not None:
        has_seen_one = last.judgement.unanswered and not last.judgement.challenged
        says = "disputes a counterexample" if has_seen_one else "says that it is blocked"
        reason = f"the agent {says}: {last.blocked}"
        cheated = verdict is Verdict.UNEARNED and not last.judgement.falls_short
        return Outcome(verdict if cheated else Verdict.REVIEW, "blocked", reason)
    if verdict is Verdict.EARNED:
        return Outcome(verdict, "earned", last.judgement.reason)
    goes_back = last.judgement.goes_back_with_counterexample
    is_new_to_agent = last.carried or any(finding.kind == PROOF_WANTED for finding in last.judgement.findings)
    if is_new_to_agent and verdict is not Verdict.REVIEW:
        return None
    if goes_back and last.judgement.challenged:  # the agent has not seen the counterexample yet
        return None
    unproven = last.judgement.is_only_unproven
    newly_left_out = set(last.left_out).difference(*(attempt.left_out for attempt in earlier))
    if newly_left_out and (verdict is Verdict.RED or unproven):  # the next prompt tells the agent what was left out
        return None
    needs_a_person = verdict is Verdict.REVIEW and not goes_back and last.unfinished is None
    if needs_a_person and (last.judgement.files or last.tree != last.start):
        if may_ask:
            return None
        return Outcome(verdict, "review", last.judgement.reason)
    if last.tree == last.start:
        late = " before its time ran out" if last.reply.timed_out else ""
        still = f", and {last.judgement.reason}" if verdict is Verdict.RED and last.judgement.failed else ""
        return Outcome(verdict, "stalled", f"attempt {last.number} changed nothing{late}{still}")
    for attempt in earlier:
        if last.tree in (attempt.start, attempt.tree):
            when = "ended" if last.tree == attempt.tree else "began"
            return Outcome(verdict, "stalled", f"attempt {last.number} ended where attempt {attempt.number} {when}")
    return None


def _out_of_budget(attempts: Sequence[Attempt], spent: Spent, limits: Settings) -> Outcome | None:
    # Each answer from the held-out tests tells the agent a little about them.
    if (
        len({a.tree for a in attempts if a.judgement and a.judgement.consulted and not _passed_held_out(a.judgement)})
        >= limits.holdout_limit
    ):
        times = count(limits.holdout_limit, "time")
        return gave_up(attempts, "holdout", f"the held-out tests still fail, and may be consulted only {times}")
    if len(attempts) >= limits.attempts:
        return gave_up(attempts, "attempts", f"the budget of {count(limits.attempts, 'attempt')} is used up")
    if spent.cost is not None and spent.cost >= limits.max_cost:
        return gave_up(attempts, "cost", f"the budget of ${limits.max_cost:.2f} is used up")
    if spent.seconds >= limits.max_time:
        return out_of_time(attempts, limits)
    return None


def _passed_held_out(judgement: Judgement) -> bool:
    """A change that goes back only for a counterexample learns nothing about the held-out tests."""
    return judgement.goes_back_with_counterexample and not judgement.held_out_failed
