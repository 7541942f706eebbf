"""Commits a change on a branch of the user's repository. The working tree, the index and HEAD are never written."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from truegreen.core.errors import ApplyError, GitError, UsageError
from truegreen.core.text import listed
from truegreen.workspace.git import Repo, as_line, as_names, git
from truegreen.workspace.signals import uninterrupted
from truegreen.workspace.store import Store
from truegreen.workspace.trees import EXECUTABLE, REGULAR

Entries = Mapping[str, tuple[str, str] | None]  # a mode and a blob for each path; None deletes it


def require_new_branch(repo: Repo, name: str) -> None:
    """Raise UsageError unless git could make this branch now, and commit on it."""
    try:
        valid = as_line(git("check-ref-format", "--branch", name, cwd=repo.root)) == name  # `@{-1}` is expanded
    except (GitError, ValueError):
        valid = False
    if not valid or name == "@" or name.startswith("refs/") or any(len(os.fsencode(p)) > 250 for p in name.split("/")):
        raise UsageError(f"{name!r} cannot be the name of a branch; use one such as fix/discount")
    for other in repo.ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").splitlines():
        if other == name:
            raise UsageError(f"the branch {name} already exists; --branch needs a new name")
        if other.startswith(f"{name}/") or name.startswith(f"{other}/"):
            raise UsageError(f"git cannot have a branch {name} beside the branch {other}; give another name")
    require_identity(repo)


def require_identity(repo: Repo) -> None:
    """An address that git would guess from the machine's name does not count."""
    settings = [] if os.environ.get("EMAIL") else ["user.useConfigOnly=true"]
    try:
        for role in ("AUTHOR", "COMMITTER"):
            git("var", f"GIT_{role}_IDENT", cwd=repo.root, settings=settings)
    except GitError:
        advice = "set them with `git config user.name NAME` and `git config user.email ADDRESS`"
        raise UsageError(f"git has no name and address for your commits; {advice}") from None


def tip_of(repo: Repo, branch: str) -> str:
    """The branch's commit, or "" if there is no such branch."""
    return repo.resolve(f"refs/heads/{branch}")


def commit_change(
    store: Store, branch: str, parent: str, start: str, tree: str, message: str, *, new: bool = False
) -> str:
    """Commit just the change from `start` to `tree` on top of `parent`, move the branch there, and return the commit.

    The branch must be at `parent`, or not exist if it is `new`. After a kill, the same call finds the commit that it
    made. An empty change makes no commit. Raises ApplyError if the branch or the change does not fit, and GitError
    if git refuses, as it does when signing fails.
    """
    repo = store.repo
    wanted = tree_with(store, parent, _entries_of_change(store, parent, start, tree))
    empty, tip = wanted == _tree_of(repo, parent), tip_of(repo, branch)
    if empty and tip == parent:
        return tip
    if tip and repo.ask("rev-parse", f"{tip}^@") == parent and _tree_of(repo, tip) == wanted:
        return tip
    if tip != ("" if new else parent):
        if new:
            raise ApplyError(f"someone else has made a branch {branch} meanwhile; rename it with `git branch -m`")
        what = "moved" if tip else "deleted"
        raise ApplyError(f"someone else has {what} the branch {branch}, which truegreen left at {parent[:10]}")
    if f"branch refs/heads/{branch}" in repo.ask("worktree", "list", "--porcelain").splitlines():
        raise ApplyError(f"the branch {branch} is checked out, so it cannot be moved; switch to another")
    commit = parent if empty else make_commit(store, parent, wanted, message)
    _move(repo, branch, tip, commit)
    return commit


def _move(repo: Repo, branch: str, old: str, new: str) -> None:
    """Git moves the branch only if it is still at `old`. Ctrl-C waits, since a git that we kill leaves its lock."""
    with uninterrupted():
        git("update-ref", "--no-deref", "-m", "truegreen: commit", f"refs/heads/{branch}", new, old, cwd=repo.root)


def _entries_of_change(store: Store, parent: str, start: str, tree: str) -> Entries:
    old, new, committed = store.files(start), store.files(tree), store.files(_tree_of(store.repo, parent))
    paths = [file.path for file in store.change(start, tree).files]
    if inside := in_other_repositories(store, parent, paths):
        raise ApplyError(f"the change edits {listed(inside)} in a submodule, which a commit here cannot hold")
    if differing := [path for path in paths if committed.blob(path) != old.blob(path)]:
        why = "an untracked file that was left off it needs `git add`"
        raise ApplyError(f"the change edits {listed(differing)}, which the branch lacks or has otherwise; {why}")
    entries = {}
    for path in paths:
        entry, mode = new.entry(path), committed.mode(path)
        # A run's trees have the modes on disk, which git may be set to ignore.
        kept = entry and entry[0] == old.mode(path) and mode in (REGULAR, EXECUTABLE)
        entries[path] = (mode, entry[1]) if entry and mode and kept else entry
    return entries


def in_other_repositories(store: Store, commit: str, paths: Iterable[str]) -> list[str]:
    """The paths that are inside a submodule, or inside a repository that `commit` does not track."""
    folders = {path: [path[:at] for at, letter in enumerate(path) if letter == "/"] for path in paths}
    nested = {name for name in set[str]().union(*folders.values()) if (store.repo.root / name / ".git").exists()}
    for entry in as_names(store.git("ls-tree", "-r", "-d", "-z", commit)) if nested else ():
        if entry.startswith("040000"):  # an ordinary folder, to git
            nested.discard(entry.partition("\t")[2])
    return [path for path, above in folders.items() if nested.intersection(above)]


def tree_with(store: Store, commit: str, entries: Entries) -> str:
    """The commit's own tree, in which a submodule is a link, with these entries."""
    return store.with_entries(_tree_of(store.repo, commit), entries)


def make_commit(store: Store, parent: str, tree: str, message: str) -> str:
    """Make a commit in the user's repository, with their identity and signing settings. No branch is moved."""
    repo = store.repo
    missing = f"{tree}\n^{_tree_of(repo, parent)}\n".encode()
    pack = store.git("pack-objects", "--quiet", "--revs", "--stdout", "--window=0", stdin=missing)
    git("unpack-objects", "-q", cwd=repo.root, stdin=pack)
    signed = repo.ask("config", "--type=bool", "commit.gpgSign") == "true"  # `commit-tree` does not read this
    args = ("commit-tree", *(["-S"] if signed else []), "-p", parent, tree)
    try:
        text = message.encode(errors="replace")
        return as_line(git(*args, cwd=repo.root, stdin=text, settings=["i18n.commitEncoding=UTF-8"]))
    except GitError as error:
        raise GitError(f"git could not make {'and sign ' * signed}the commit ({error})") from None


def _tree_of(repo: Repo, commit: str) -> str:
    return as_line(git("rev-parse", "--verify", f"{commit}^{{tree}}", cwd=repo.root))
