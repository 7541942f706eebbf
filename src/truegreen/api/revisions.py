"""Works out which two trees a change lies between."""

from __future__ import annotations

from typing import NamedTuple

from truegreen.core.errors import UsageError
from truegreen.workspace.git import Repo
from truegreen.workspace.store import Store


class BaseAndHead(NamedTuple):
    commit: str  # the base's
    base: str
    head: str


def find_base_and_head(store: Store, base: str | None, head: str | None, *, staged: bool = False) -> BaseAndHead:
    """With no base: HEAD if there is uncommitted work, or else where the head left the default branch."""
    repo = store.repo
    if staged and head is not None:
        raise UsageError("give either --staged or --head, not both")
    tip = store.find_commit(head if head is not None else "HEAD")
    head_tree = store.tree_of(tip) if head is not None else store.staged() if staged else store.working_tree()
    if base is not None:
        named = store.find_commit(base)
        # A branch that has moved on since the head left it would make its own new work look undone.
        is_ancestor = named == tip or _steps_back(base, head or "HEAD")
        commit = named if is_ancestor else repo.ask("merge-base", named, tip) or named
        commit = named if commit == tip else commit
    elif staged or (head is None and head_tree != store.tree_of(tip)):
        commit = tip
    else:
        commit = _fork_point(repo, tip)
    return BaseAndHead(commit, store.tree_of(commit), head_tree)


def _steps_back(ref: str, start: str) -> bool:
    """True for a name such as HEAD~2, which is an ancestor by its form. Asking git takes a process."""
    return ref.startswith((f"{start}~", f"{start}^")) and not ref.removeprefix(start).strip("~^0123456789")


def _fork_point(repo: Repo, tip: str) -> str:
    names = ("refs/remotes/origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk", "develop")
    branch = next((name for name in names if repo.resolve(name)), None)
    if branch is None:
        fetch = "; in a CI clone, fetch it first with `git fetch origin main:refs/remotes/origin/main`"
        raise UsageError(
            f"there is no uncommitted change and no default branch to compare with; pass --base REF{fetch}"
        )
    if fork := repo.ask("merge-base", branch, tip):
        return fork
    if repo.shallow:
        raise UsageError(f"this shallow clone does not reach back to {branch}; run `git fetch --unshallow`")
    raise UsageError(f"the head shares no history with {branch}; pass --base REF")
