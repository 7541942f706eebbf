"""The record of one request from the user: the prompt, and a snapshot of the project at that time."""

from __future__ import annotations

import os
import re
from pathlib import Path

import msgspec
from msgspec import Struct

from truegreen.core.serialization import pack, unpack
from truegreen.hooks.git_activity import GitMark
from truegreen.hooks.session import REQUEST, folder_for
from truegreen.judge.challenge.records import Counterexample
from truegreen.workspace.disk import part_of

HEADING = "truegreen: the work is not finished."

_CONTINUE = re.compile(
    r"(?:(?:please|ok(?:ay)?|yes|yep|y|sure|now|and|then|continue|proceed|resume|retry|try again|go on|go ahead|"
    r"carry on|keep going|do it)\b\W*){1,5}",
    re.IGNORECASE,
)


class Request(Struct, frozen=True, kw_only=True):
    goal: str
    place: str  # the folder that the user is in
    commit: str = ""  # HEAD then, if there was one
    tree: str = ""  # the snapshot; empty if none could be taken
    mark: GitMark | None = None  # where the history stood at the snapshot
    moved: bool = False  # git has changed files since, so the snapshot is not what they should go back to
    problem: str = ""  # why there is no snapshot; cleared once the user has been told
    detected: tuple[str, ...] = ()  # the check that was detected then, if the settings name none
    detected_in: str = ""
    rounds: int = 0  # how often the agent has been sent back
    judged: str = ""  # the last tree that was judged; at first, the snapshot
    feedback: str = ""  # what the agent was told about that tree; empty if it was allowed to stop
    optional: bool = False  # the agent may stop again without acting on that feedback
    summary: str = ""  # the verdict on that tree, for the user
    over: bool = False  # the agent has stopped, so edits from now on are the user's
    counterexamples: tuple[Counterexample, ...] = ()
    challenge_rounds: int = 0


def load(session: str) -> Request | None:
    try:
        return unpack(Path(folder_for(session), REQUEST).read_bytes(), Request)
    except (OSError, ValueError, msgspec.MsgspecError):
        return None


def save(session: str, request: Request) -> None:
    """Save through a temporary file for each process, since the user's and the project's hooks run at once."""
    path = Path(folder_for(session), REQUEST)
    part = part_of(path.with_name(str(os.getpid())))
    part.write_bytes(pack(request))
    part.replace(path)


def is_our_feedback(prompt: str, request: Request) -> bool:
    """Whether a prompt is the stop hook's feedback, which some programs send as if the user had typed it."""
    return prompt.lstrip().startswith(HEADING) or bool(request.feedback and not request.over and HEADING in prompt)


def only_says_continue(prompt: str) -> bool:
    return not prompt.strip() or bool(_CONTINUE.fullmatch(prompt.strip()))
