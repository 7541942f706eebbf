"""The loop: generate, check, steer, retry, stop."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from truegreen.agents.usage_limits import LimitTooLong
from truegreen.judge.judgement import Judgement
from truegreen.loop.generate import Generator
from truegreen.loop.steer import Brief, steer
from truegreen.loop.stop import gave_up, stop
from truegreen.records.log import RunLog
from truegreen.records.model import Attempt, Outcome, answered


def loop(brief: Brief, generate: Generator, check: Callable[[str], Judgement], log: RunLog) -> Outcome:
    """Work until there is a reason to stop. Each step is on disk before the next, so a run can resume at any."""
    attempts = log.attempts  # the log masks their secrets
    brief = replace(brief, evidence=log.mask(brief.evidence), checks=log.mask(tuple(brief.checks)))
    while True:
        if attempts and not attempts[-1].judgement:
            log.judged(check(attempts[-1].tree))
        if outcome := stop(attempts, log.spent, log.record.settings, answered(log.record.replies)):
            return outcome
        prompt = steer(brief, attempts)
        try:
            generate(prompt, start=retry_from(log.record.start, attempts))
        except LimitTooLong as limit:
            return gave_up(attempts, "time", str(limit))


def retry_from(start: str, attempts: Sequence[Attempt]) -> str:
    """The tree to go on from. Honest progress is kept, and an attempt that was set aside is rolled back."""
    kept = [attempt.tree for attempt in attempts if attempt.judgement and not attempt.judgement.set_aside]
    return kept[-1] if kept else start
