"""The user's uncommitted work at the start of a run, which gets a commit of its own on the run's branch."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from truegreen.core.change import Change
from truegreen.core.size_limits import excess_of
from truegreen.workspace.branch import Entries, in_other_repositories
from truegreen.workspace.git import as_names, git
from truegreen.workspace.store import Store
from truegreen.workspace.trees import EXECUTABLE, REGULAR


class Uncommitted(NamedTuple):
    entries: Entries  # what is to be committed
    left_out: dict[str, list[str]]  # by reason
    secret: list[str]  # files among the entries that look secret, but that the user has added to git


def uncommitted_work(
    store: Store, commit: str, start: str, secret_files: Callable[[Change], list[str]], plan: str | None
) -> Uncommitted:
    """How `start` differs from `commit`. An untracked file that looks secret, or is past the limits, is left out.

    The `plan` file counts as tracked, since each task's commit ticks it.
    """
    base = store.tree_of(commit)
    change, old, now = store.change(base, start), store.files(base), store.files(start)
    added = {file.path for file in change.files if file.added and file.path != plan}
    untracked = added - set(as_names(git("ls-files", "-z", cwd=store.repo.root)) if added else ())
    nested = set(in_other_repositories(store, commit, (file.path for file in change.files)))
    new = [file for file in change.files if file.path in untracked and file.path not in nested]
    large = excess_of(Change(change.base, change.head, new)).paths | set(store.large_untracked())
    files = [file for file in change.files if file.path not in nested and file.path not in large]
    secret = set(secret_files(Change(change.base, change.head, files)))
    entries = {}
    for path in (file.path for file in files if file.path not in secret or file.path not in untracked):
        entry, before = now.entry(path), old.entry(path)
        if entry and entry[0] in (REGULAR, EXECUTABLE) and store.conversions.ignores_modes:
            entry = (EXECUTABLE if before and before[0] == EXECUTABLE else REGULAR), entry[1]
        if entry != before:
            entries[path] = entry
    reasons = {
        "untracked, and may hold a secret; `git add` has it committed": secret & untracked,
        "untracked, and past the size limits": large,
        "in a submodule or another repository": nested,
    }
    left_out = {reason: sorted(paths) for reason, paths in reasons.items() if paths}
    return Uncommitted(entries, left_out, sorted(secret & entries.keys()))
