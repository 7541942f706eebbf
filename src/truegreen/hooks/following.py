"""Passes a prompt and a stop on to each working tree that the agent has changed."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from truegreen.core.text import printable
from truegreen.hooks import requests, stop
from truegreen.hooks.places import Places


def at_prompt(places: Places, prompt: str) -> None:
    """Pass a prompt on to each working tree with unfinished work. The others are left until the agent returns."""
    unfinished, first = [], requests.load(places.session)
    for root in places.followed():
        request = requests.load(session := places.session_for(root))
        if request and (request.feedback or request.cheats or not request.over or (first and first.continued)):
            stop.begin(session, Path(request.place), prompt)
            unfinished.append(root)
    places.keep_only(unfinished)


def at_stop(places: Places, cwd: str, message: str, allowed: Callable[[str], list[str]]) -> stop.StopResult:
    """Judge the work in each working tree. What is said about one that the agent is not in names it."""
    here = places.enter(cwd)
    roots = places.followed()
    results = []
    if first := places.home or (None if roots else here):
        results.append((first, stop.end(places.session, Path(first), message, allow=allowed(first))))
    results += [(root, stop.end(places.session_for(root), Path(root), message, allow=allowed(root))) for root in roots]
    feedback, notices = [], []
    for root, result in results:
        where = "" if root == here == first else f"This is about the work in `{printable(root)}`."
        if result.feedback:
            heading, gap, rest = result.feedback.partition("\n\n")
            feedback.append(f"{heading} {where}".rstrip() + gap + rest)
        if result.notice:
            notices.append(f"{result.notice}\n{where}".rstrip())
    return stop.StopResult("\n".join(feedback), "\n".join(notices))
