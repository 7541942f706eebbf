"""Chooses who works while an agent has a usage limit: its fallback, or nobody until the limit resets."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from truegreen.agents.base import Agent, Failure, Reply
from truegreen.agents.custom import CommandAgent
from truegreen.agents.failures import classify
from truegreen.core.text import clip
from truegreen.masking import scrub
from truegreen.workspace.disk import write_whole

FIRST_WAIT = 60.0  # seconds, for a usage limit that names no time; it doubles
LONGEST_WAIT = 1800.0


class LimitTooLong(Exception):
    """No usage limit will reset within the time budget."""


class _Limit(msgspec.Struct, frozen=True):
    until: float = 0.0  # in seconds since the epoch
    times: int = 0  # how many calls in a row have met it


class Limits:
    """The known usage limits, by the agent's role. With a `file`, later tasks and `resume` know them too."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._known: dict[str, _Limit] = {}
        if file:
            with contextlib.suppress(OSError, msgspec.MsgspecError):  # then the agent's next call tells us again
                self._known = msgspec.json.decode(file.read_bytes(), type=dict[str, _Limit])

    def until(self, role: str) -> float:
        return self._known.get(role, _Limit()).until

    def add(self, role: str, failure: Failure) -> None:
        now, times = time.time(), self._known.get(role, _Limit()).times
        left = (failure.retry_at or 0) - now
        wait = left + 1 if left > -FIRST_WAIT / 2 else min(FIRST_WAIT * 2 ** min(times, 10), LONGEST_WAIT)
        self._known[role] = _Limit(now + max(wait, 1), times + 1)
        self._save()

    def clear(self, role: str) -> None:
        if self._known.pop(role, None):
            self._save()

    def _save(self) -> None:
        if self._file:
            write_whole(self._file, msgspec.json.encode(self._known))


class _Member(NamedTuple):
    role: str
    agent: Agent


class Failover:
    """An agent and its fallback, if it has one. Call the agent from `choose`, and then tell `retries` how it went."""

    def __init__(
        self, agent: Agent, fallback: Agent | None = None, limits: Limits | None = None, role: str = "agent"
    ) -> None:
        self._members = [_Member(role, agent), *([_Member("fallback", fallback)] if fallback else [])]
        self._limits = limits or Limits()
        self._chosen = self._members[0]
        self._has_fallback = fallback is not None

    def choose(self) -> Agent:
        """The first agent that has no limit, or else the one whose limit resets first."""
        now = time.time()
        self._chosen = min(self._members, key=lambda member: max(self._limits.until(member.role), now))
        return self._chosen.agent

    def failure_of(self, reply: Reply) -> Failure | None:
        """A command has no error events. Where there is a fallback, its standard error may report a usage limit."""
        failure = reply.failure
        if failure and failure.kind == "crash" and isinstance(self._chosen.agent, CommandAgent) and self._has_fallback:
            said = classify(failure.message)
            return said if said.kind == "limit" else failure
        return failure

    def retries(
        self, failure: Failure | None, *, worked: bool, seconds_left: float, say: Callable[[str], None]
    ) -> bool:
        """True if the call must be made again, after any wait for a limit. Raises LimitTooLong.

        A fallback that fails without having `worked` is not used again, so the run waits as it would without one.
        """
        role, agent = self._chosen
        if failure and failure.kind == "limit":
            self._limits.add(role, failure)
            self._wait(failure, seconds_left, say)
        elif failure and role == "fallback" and not (failure.kind == "crash" and worked):
            self._members.pop()
            say(f"{agent.name} could not work ({failure.kind}), and is not used again: {_quoted(failure)}")
            self._wait(failure, seconds_left, say)
        else:
            self._limits.clear(role)
            return False
        return True

    def _wait(self, failure: Failure, seconds_left: float, say: Callable[[str], None]) -> None:
        last, agent = self._chosen, self.choose()
        until = self._limits.until(self._chosen.role)
        wait = max(until - time.time(), 0)
        if wait >= seconds_left:
            resets = _clock(max(until, self._limits.until(last.role)) if not wait else until)
            raise LimitTooLong(f"the usage limit lasts until {resets}, past the time budget: {_quoted(failure)}")
        if wait:
            say(f"usage limit; waiting until {_clock(until)}" + (f" for {agent.name}" if self._members[1:] else ""))
            time.sleep(wait)
        elif last in self._members:
            resets = _clock(self._limits.until(last.role))
            say(f"{last.agent.name} has a usage limit until {resets}; {agent.name} takes over")


def _clock(moment: float) -> str:
    far = moment - time.time() > 20 * 3600
    return time.strftime("%b %d %H:%M" if far else "%H:%M", time.localtime(moment))


def _quoted(failure: Failure) -> str:
    return clip(scrub(failure.message, os.environ), 400)
