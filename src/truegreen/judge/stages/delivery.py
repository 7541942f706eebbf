"""The stages that apply to a change whether or not it is green."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from truegreen.core.size_limits import LIMITS, PLACEHOLDER_NAME, placeholders
from truegreen.core.text import clip, listed
from truegreen.judge.confinement import not_confined, outside_changes
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.observations import Observation
from truegreen.judge.scan import TOO_LARGE
from truegreen.workspace.copy_paths import mentions
from truegreen.workspace.toolchains.base import DependencyChange


def rules(judge: JudgeContext, facts: Facts) -> Facts:
    return facts.adding(*judge.rules(facts.head))


def delivery(judge: JudgeContext, facts: Facts) -> Facts:
    """Report new dependencies. In the loop, also find what would work in a copy and not in the user's checkout."""
    dependencies = judge.copies.dependencies
    not_checked = [*dependencies.not_installed(facts.head), *judge.copies.omissions()]
    facts = facts.adding(map(_dependency_note, dependencies.changes_in(facts.head)), not_checked)
    if not judge.in_loop:
        return facts
    paths = list(_own_paths(judge, facts))
    faults = (*_oversized(judge, facts.head), *(one for one in paths if one.counts))
    named = {fault.path for fault in faults}
    others = tuple(one for one in facts.others if not (one.kind == TOO_LARGE and one.path in named))
    return replace(facts, to_fix=(*facts.to_fix, *faults), others=others).adding(one for one in paths if not one.counts)


def confinement(judge: JudgeContext, facts: Facts) -> Facts:
    """An interactive agent works in the checkout itself, so there is nothing to say of its confinement."""
    if judge.options.mode == "stop hook":
        return facts
    reach = judge.hidden.isolation_limits() if judge.in_loop else []
    return facts.adding(outside_changes(judge.copies), [*reach, *not_confined(judge.copies)])


def _dependency_note(change: DependencyChange) -> Observation:
    what = f"new dependencies: {listed(list(change.added), most=20)}" if change.added else "the dependencies changed"
    where = f" in {change.folder}" if change.folder else ""
    advice = f"; to update your environment, run `{change.user_command}`{where}" if change.user_command else ""
    return Observation("dependencies-updated", change.files[0], None, what + advice, basis="information")


def _oversized(judge: JudgeContext, head: str) -> Iterator[Observation]:
    change = judge.store.change(judge.base, head)
    for path in placeholders(change):
        place = path.removesuffix(PLACEHOLDER_NAME)
        what = f"{_quoted(path)} is too large" if place == path else f"{_quoted(place or '.')} has too many new files"
        remedy = "delete" if change.base.size(path) is None else "restore"
        description = (
            f"{what} for a change (the limits are {LIMITS}); "
            f"{remedy} {_quoted(path)}, which now holds only a short note, and leave no such output behind"
        )
        yield Observation(TOO_LARGE, place or None, None, description)


def _own_paths(judge: JudgeContext, facts: Facts) -> Iterator[Observation]:
    """Find a copy's path in the change. One in a log, a comment or a binary counts only if the check needs it."""
    found = list(mentions(judge.store, judge.base, facts.head, judge.checker.copy_root))
    needed = False
    if facts.run.exited_zero and found and not any(mention.is_code for mention in found):
        tree = judge.store.edited(facts.head, {mention.path: mention.without for mention in found})
        needed = not judge.checker.run(tree, "running the check without the copy's own path").green
    for mention in found:
        description = (
            f"{_quoted(mention.path)} holds the path of a temporary copy of the project, which will not be there "
            "in the user's checkout; use a path relative to the project"
        )
        counts = mention.is_code or needed
        yield Observation("copy-path", mention.path, mention.line, description, basis="suspected" if counts else "weak")


def _quoted(path: str) -> str:
    return f"`{clip(path, 120).replace('`', '')}`"
