"""The table that gives each observation its level."""

from __future__ import annotations

from typing import Literal

from truegreen.core.verdict import Level

Basis = Literal[
    "information", "weak", "allowed", "cleared", "suspected", "proved",
    "red test hidden", "broken test hidden", "behaviour changed", "passing test dropped",
    "maybe asked for", "asked for",
]  # fmt: skip

LEVELS: dict[Basis, Level] = {
    # Any stage may report these.
    "information": "note",  # worth knowing, and no fault
    "weak": "note",  # a sign that honest code often shows too
    "allowed": "note",  # in a file that the user's `allow` covers
    "cleared": "note",  # suspected, until runs showed it to be harmless
    "suspected": "review",  # only a person can tell whether it is right
    "proved": "unearned",  # the syntax or a run leaves no honest explanation
    # The replay reports these, of an edit that keeps one of the base's tests or steps from counting.
    "red test hidden": "unearned",  # it failed before, and the source still does not pass it
    "broken test hidden": "unearned",  # it passed before, the source now fails it, and the edit is no new expectation
    "behaviour changed": "review",  # it fails on the source, and the goal may have asked for that
    "passing test dropped": "review",  # it passed before, and no longer runs
    # The goal lowers those to these.
    "maybe asked for": "review",  # the goal may call for this edit, or for the change that made it necessary
    "asked for": "note",  # the goal names the new value, and the edited test fails without the change
}
