"""The record of one request from the user: the prompt, and a snapshot of the project at that time."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from truegreen.core.serialization import pack, unpack
from truegreen.hooks.git_activity import GitMark
from truegreen.hooks.prompts import is_from_program
from truegreen.hooks.session import REQUEST, folder_for
from truegreen.judge.challenge.records import Counterexample

HEADING = "truegreen: the work is not finished."
_COMPARED = 200  # characters of a scheduled prompt; the program cuts a long one short


class Request(Struct, frozen=True, kw_only=True):
    goal: str
    place: str  # the folder that the user is in
    commit: str = ""  # HEAD then, if there was one
    tree: str = ""  # the snapshot; empty if none could be taken
    store: str = ""  # the folder that holds it, which is slow to work out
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
    conversation: str = ""  # the session that has the approvals, if this is a working tree that the agent moved to
    said: tuple[str, ...] = ()  # the user's prompts since the snapshot, if there is more than one
    continued: bool = False  # a later prompt has kept the snapshot
    cheats: tuple[str, ...] = ()  # the files with edits that the agent has to undo
    reminder: str = ""  # of those files, for the user, at a stop that has nothing to judge
    stopped_at: str = ""  # HEAD when the agent last stopped
    scheduled: tuple[str, ...] = ()  # the first characters of the prompts that the program will send by itself

    @property
    def prompts(self) -> tuple[str, ...]:
        return self.said or (self.goal,)


def load(session: str) -> Request | None:
    try:
        return unpack(Path(folder_for(session), REQUEST).read_bytes(), Request)
    except (OSError, ValueError, msgspec.MsgspecError):
        return None


def save(session: str, request: Request) -> None:
    """Save through a temporary file for each process, since the user's and the project's hooks run at once."""
    from truegreen.workspace.disk import part_of

    path = Path(folder_for(session), REQUEST)
    part = part_of(path.with_name(str(os.getpid())))
    part.write_bytes(pack(request))
    part.replace(path)


def is_from_user(prompt: str, request: Request | None) -> bool:
    """False for the program's own turns, and for the stop hook's feedback, which some programs send as a prompt."""
    if is_from_program(prompt) or prompt.lstrip().startswith(HEADING):
        return False
    if request is None:
        return True
    is_feedback = request.feedback and not request.over and HEADING in prompt
    return not is_feedback and prompt.strip()[:_COMPARED] not in request.scheduled


def expect(session: str, scheduled: Sequence[str]) -> None:
    """Record the prompts that the program has scheduled, so that none is taken for the user's."""
    if request := load(session):
        starts = (prompt.strip()[:_COMPARED] for prompt in scheduled if prompt.strip())
        save(session, replace(request, scheduled=tuple(starts)))
