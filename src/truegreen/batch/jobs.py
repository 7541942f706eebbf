"""The runs that a batch asks for, each with a key that changes when its definition does."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from itertools import product

import msgspec
from msgspec import Struct

from truegreen.batch.bundle import Contents, open_source
from truegreen.batch.results import Ending, Row
from truegreen.batch.spec import AgentSpec, ChallengeOptions, Options, Spec, Steer, TaskSpec
from truegreen.core.errors import TruegreenError
from truegreen.core.serialization import pack
from truegreen.core.text import clip
from truegreen.masking import Masker

REASON_LIMIT = 400


class Job(Struct, frozen=True):
    key: str
    task: TaskSpec
    agent: AgentSpec
    steer: Steer
    repeat: int
    allowance: float | None = None  # what is left of the batch's budget, if that is less than the run's own

    def row(self, ending: Ending, reason: str) -> Row:
        return Row(
            key=self.key,
            task=self.task.name,
            agent=self.agent.name,
            steer=self.steer,
            repeat=self.repeat,
            ending=ending,
            reason=clip(Masker()(reason), REASON_LIMIT),
        )


class ResolvedTask(Struct, frozen=True):
    task: TaskSpec
    contents: Contents | str  # or why they cannot be read
    commit: str = ""  # its base when the batch started; a branch may move while the batch runs


def resolve_tasks(spec: Spec) -> list[ResolvedTask]:
    return [_resolve_task(task) for task in spec.task]


def _resolve_task(task: TaskSpec) -> ResolvedTask:
    try:
        with open_source(task) as source:
            return ResolvedTask(task, source.contents(), source.commit)
    except (TruegreenError, OSError) as error:
        return ResolvedTask(task, str(error))


def options_of(task: TaskSpec) -> dict[str, object]:
    """The keywords of `truegreen.run` that the task sets."""
    return _given(task, Options)


def _given(spec: ChallengeOptions, kind: type[ChallengeOptions]) -> dict[str, object]:
    """The fields of `kind` that `spec` sets."""
    return {name: value for name in kind.__struct_fields__ if (value := getattr(spec, name)) not in (None, ())}


def challenge_options_of(job: Job) -> dict[str, object]:
    """The agent's challenge options win over the task's, so that one batch can compare challengers."""
    own = _given(job.agent, ChallengeOptions)
    if job.agent.challenger:  # the task's model is for the task's challenger
        return {"challenge": True, "challenger_model": None} | own
    if own.get("challenge", job.task.challenge) is False:
        return {"challenge": False, "challenger": None}
    return own


def jobs_of(spec: Spec, resolved: ResolvedTask) -> Iterator[Job]:
    """Yield a task's jobs. Agents and steers alternate, so a batch that stops early has tried all about equally."""
    task = resolved.task
    definition = [task.name, task.goal, sorted(options_of(task).items()), resolved.contents]
    for repeat in range(1, spec.repeats + 1):
        for agent, steer in product(spec.agent, spec.steers):
            digest = hashlib.sha256(pack([*definition, msgspec.to_builtins(agent), steer, repeat], indent=None))
            yield Job(digest.hexdigest()[:20], task, agent, steer, repeat)
