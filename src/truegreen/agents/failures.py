"""Turns a program's own error into a Failure. Nothing that a model or a tool printed may be passed in here."""

from __future__ import annotations

import re
import time
from datetime import datetime, timedelta
from typing import Literal

from truegreen.agents.base import Failure
from truegreen.workspace.process import Finished

Kind = Literal["login", "network", "billing", "limit", "start", "crash"]

_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_STATUS = re.compile(r"\b(?:status(?: ?code)?|error code|code|HTTP)\W{1,4}([45]\d\d)\b", re.IGNORECASE)
_BY_STATUS: dict[int, Kind] = {401: "login", 402: "billing", 403: "login", 404: "start", 429: "limit", 529: "limit"}
# An account with no credit often gives a 429 or a 400, so these phrases take priority over the status.
_BILLING = re.compile(
    r"credit balance|insufficient[_ ](?:quota|credits|balance|funds)|out of credits|hit your spend cap"
    r"|with your ChatGPT plan, upgrade"
    r"|OpenAIException - You exceeded your current quota",  # Google uses the same words for a temporary limit
    re.IGNORECASE,
)
_BY_WORDS: dict[Kind, str] = {
    "limit": r"rate[_ -]?limit|usage limit|hit your .{0,30}limit|too many requests|resource[_ ]exhausted|overloaded"
    r"|at capacity|exhausted your .{0,20}(?:quota|capacity)",
    "login": r"not logged in|(?:log|sign) ?in again|api[_ -]?key|unauthori[sz]ed|authenticat|auth method"
    r"|token (?:has )?expired|token could not be refreshed|missing (?:credentials|environment variable)",
    "network": r"connection ?(?:error|failed|refused|reset)|(?:cannot|unable to) connect|fetch failed|high demand"
    r"|stream disconnected|request timed out|service ?unavailable|\bE(?:CONNREFUSED|CONNRESET|NOTFOUND|AI_AGAIN)\b",
    "start": r"(?:unknown|unexpected|unrecogni[sz]ed|no such) (?:option|argument)|model ?not ?found"
    r"|provider not provided",
}
_WAIT = re.compile(r"(?:retry|try again|resets?) (?:in|after) ((?:\d+(?:\.\d+)? ?[a-z]+[ ,]*)+)", re.IGNORECASE)
_SPAN = re.compile(r"(\d+(?:\.\d+)?) ?(ms|milli|[dhms])")
_SECONDS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_CLOCK = re.compile(r"try again at (?:([a-z]{3} \d{1,2})[a-z]{0,2}, (\d{4}) )?(\d{1,2}:\d\d [AP]M)", re.IGNORECASE)


def one_line(text: str, limit: int = 300) -> str:
    """Return `text` as one line of at most `limit` characters, with no control codes."""
    line = " ".join(_ESCAPES.sub("", text[: limit * 20]).split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def classify(error: str, status: int | None = None) -> Failure:
    """Return the failure for an error event, from its text and its HTTP status, if known."""
    kind = _kind(error, status)
    return Failure(kind, one_line(error), reset_time(error, time.time()) if kind == "limit" else None)


def _kind(error: str, status: int | None) -> Kind:
    if _BILLING.search(error):
        return "billing"
    if status is None and (found := _STATUS.search(error)):
        status = int(found[1])
    if status in _BY_STATUS:
        return _BY_STATUS[status]
    for kind, words in _BY_WORDS.items():
        if re.search(words, error, re.IGNORECASE):
            return kind
    return "network" if status and status >= 500 else "crash"


def reset_time(error: str, now: float) -> float | None:
    """When a limit ends, if the error says: "retry in 1h2m", or "try again at 5:49 AM" in local time."""
    if (wait := _WAIT.search(error)) and (spans := _SPAN.findall(wait[1].lower())):
        return now + sum(float(count) * _SECONDS[unit] for count, unit in spans)
    if not (clock := _CLOCK.search(error)):
        return None
    day, year, hour = clock.groups()
    try:
        date = datetime.strptime(f"{day} {year}", "%b %d %Y") if day else datetime.fromtimestamp(now)
        # The seconds are not shown, so only the end of that minute is sure to be late enough.
        reset = datetime.combine(date, datetime.strptime(hour, "%I:%M %p").time()) + timedelta(minutes=1)
    except ValueError:
        return None
    if not day and reset.timestamp() < now - 3600:
        reset += timedelta(days=1)
    return reset.timestamp()


def exit_failure(who: str, finished: Finished) -> Failure:
    """Return the failure for a non-zero exit status, with the end of standard error as its cause."""
    how = f"was killed by signal {-finished.code}" if finished.code < 0 else f"exited with status {finished.code}"
    cause = error_line(finished.errors)
    kind: Kind = "start" if finished.code in (126, 127) else "crash"
    return Failure(kind, f"{who} {how}: {cause}" if cause else f"{who} {how}")


def error_line(errors: str) -> str:
    """The line of standard error most likely to name the cause: the last that says "error", or else the last."""
    lines = [line for line in map(one_line, errors.splitlines()[-200:]) if line and not line.startswith("at ")]
    named = [line for line in lines if re.search(r"(?:error|exception)\w*:|^unknown arg", line, re.IGNORECASE)]
    return (named or lines or [""])[-1]
