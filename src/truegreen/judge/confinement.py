"""What a verdict must say about how its commands were confined."""

from __future__ import annotations

from collections.abc import Iterator

from truegreen.agents import Agent
from truegreen.agents.sandbox_access import AgentAccess
from truegreen.core.text import count
from truegreen.judge.observations import Observation
from truegreen.runners.results import CheckRun
from truegreen.workspace.context import RunContext

_FILES_SHOWN = 10
_NOT_EXECUTABLE = 126  # a shell's exit status, which also comes with "Permission denied"
_NO_FOLDER_MADE = "no such file or directory, mkdir '/"  # how some runtimes report a refused `mkdir -p`


def describe(context: RunContext, agent: Agent) -> str:
    """The notice at the start of a run. Raises UsageError if the settings forbid an agent that cannot be confined."""
    sandbox, start = context.sandbox, f"{agent.name} works in a private copy, with any permission prompts off"
    sandbox.admit(AgentAccess(agent), context.settings)
    if sandbox.lack:
        return f"{start}. Nothing else confines it, so it can do whatever you can: {sandbox.lack}."
    if sandbox.loose_agent:
        return f"{start}. Nothing else confines it, since it runs in this process. The check is sandboxed."
    if context.settings.sealed:
        return f"{start}, sealed: it has one commit, no sight of your checkout, and only the allowed hosts."
    if sandbox.traits and sandbox.traits.gaps:
        fallback = " bubblewrap is missing or does not work; see `truegreen doctor`." if sandbox.passed_over else ""
        return (
            f"{start}, under {sandbox.traits.name}: it cannot write to your checkout or what is installed. "
            f"The network is open, and {sandbox.traits.gaps}.{fallback}"
        )
    return f"{start}, in a sandbox: it cannot change your checkout or what is installed. The network is open."


def write_hints(context: RunContext, run: CheckRun) -> list[str]:
    """What to tell a user whose check may be red only because the sandbox refused it a write."""
    if not (traits := context.sandbox.traits):
        return []
    outputs = [step.output for step in run.steps if not step.green and step.code != _NOT_EXECUTABLE]
    texts = [text.lower() for text in (*outputs, *(case.message for case in run.failures))]
    is_refused = any(traits.write_error in text for text in texts)
    if not (is_refused or any(_NO_FOLDER_MADE in text for text in texts)):
        return []
    # Only a read-only mount has an error of its own; the others' errors have other causes too.
    failed = "failed" if traits.mounts and is_refused else "may have failed"
    hint = f"the check {failed} to write outside its copy; if it must write there, name the folder with --allow-write"
    limit = f" (under {traits.name}, a folder that holds your checkout gets no new entries: use $TMPDIR)"
    return [hint if traits.nests else hint + limit]


def outside_changes(context: RunContext) -> Iterator[Observation]:
    """What changed outside the copies, and the connections that a sealed run refused.

    A change goes to a person: it may have been their own install, and rolling the attempt back would not undo it.
    """
    for path, files in context.sandbox.watch.changes().items():
        more = [f"and {count(len(files) - _FILES_SHOWN, 'other file')}"] if len(files) > _FILES_SHOWN else []
        description = f"{path} changed meanwhile; the check can read it, and it is no part of the change"
        yield Observation("dependencies-changed", None, None, description, "\n".join([*files[:_FILES_SHOWN], *more]))
    for host in list(context.sandbox.refusals):
        description = f"the sealed network refused a connection to {host}"
        yield Observation("network-refused", None, None, description, host, "information")


def not_confined(context: RunContext) -> Iterator[str]:
    """What the verdict cannot vouch for, because no sandbox or only a partial one applied."""
    subject = "writes outside the copy, other than to installed dependencies"
    if context.sandbox.lack:
        yield f"{subject}: {context.sandbox.lack}"
    elif context.sandbox.loose_agent:
        yield f"{subject}: the in-process agent {context.sandbox.loose_agent} cannot be confined"
    elif (traits := context.sandbox.traits) and traits.gaps:
        yield f"writes outside the copy were only partly confined: under {traits.name}, {traits.gaps}"
