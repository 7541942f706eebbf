"""What keeps an earned change out of the working tree until a person asks for it."""

from __future__ import annotations

import os

from truegreen.text import listed
from truegreen.workspace.git import Repo, as_names
from truegreen.workspace.store import Store


def moved(repo: Repo, branch: str, commit: str) -> str | None:
    """Says so if the user has left the line of work on which a run began."""
    if (now := repo.branch()) != branch:
        return f"the run began on {branch or 'no branch'} and you are on {now or 'none'}"
    if not branch and repo.ask("merge-base", commit, "HEAD") != commit:
        return f"the run began at {commit[:10]} and you have checked out {repo.commit()[:10]}"
    return None


def deletes_uncommitted(store: Store, commit: str, base: str, head: str) -> str | None:
    """Says so if the change deletes files that git could not bring back. A file that is renamed is not lost."""
    deleted = as_names(store.git("diff-tree", "-r", "-z", "-M", "--name-only", "--diff-filter=D", base, head))
    uncommitted = {file.path for file in store.change(store.tree_of(commit), base).files} if deleted else set()
    lost = [path for path in deleted if path in uncommitted]
    return f"the change deletes your uncommitted work in {listed(lost)}" if lost else None


def links_outside(store: Store, base: str, head: str) -> str | None:
    """Says so if the change makes a link that leads out of the project, to something that no snapshot holds."""
    change, files = store.change(base, head), store.files(head)
    links = [file.path for file in change.files if files.mode(file.path) == "120000"]
    targets = {path: os.path.join(os.path.dirname(path), os.fsdecode(files.read(path) or b"")) for path in links}
    # One that is absolute counts even if it names the checkout: there it could replace the very file that it names.
    outside = [path for path, target in targets.items() if os.path.normpath(target).split("/")[0] in ("", "..")]
    return f"the change links {listed(outside)} to something outside the project" if outside else None
