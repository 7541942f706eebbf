"""Takes the first snapshot of a working tree that an agent has moved into."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec.structs import replace

from truegreen.core.errors import TruegreenError
from truegreen.hooks import requests, stop
from truegreen.hooks.git_activity import GitActivity, GitMark
from truegreen.hooks.scope import root_of
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace


def follow(session: str, own_session: str, root: str, folder: str, home: str | None) -> str:
    """Begin a request in `root`, if its work is to be judged. Returns its state for `Places.seen`."""
    request = requests.load(session)
    if request is None or request.mark is None or root == os.path.realpath(os.path.expanduser("~")):
        return "gated"
    try:
        repo = Repo.find(root)
        linked = repo.git_dir != repo.common_dir
        if home and not linked and _is_part_of(root, home):
            return "part"
        if _is_newer(repo.common_dir, request.mark):
            return "left"  # an experiment, or a stranger's project whose commands the user has not agreed to run
        if _ignores(root, folder):
            return "expected"
        same = home is not None and Repo.find(home).common_dir == repo.common_dir
        place = Path(root, Path(request.place).relative_to(home) if home and same else "")
        stop.begin(own_session, place if place.is_dir() else Path(root), request.goal)
        if own := requests.load(own_session):
            requests.save(own_session, replace(own, conversation=session, said=own.said or request.said))
        if linked and (repo.git_dir / "commondir").stat().st_mtime >= request.mark.at:
            _go_back_to_creation(own_session, repo, request.mark)
    except (TruegreenError, OSError):
        return "gated"
    return "followed"


def _is_part_of(root: str, home: str) -> bool:
    """Whether a submodule or another nested repository is in the snapshots of the project around it."""
    outer = root_of(os.path.dirname(root))
    return outer is not None and root.startswith(home + "/") and not _ignores(outer, root)


def _ignores(root: str, path: str) -> bool:
    path = os.path.realpath(path)
    return path != root and bool(Repo.find(root).ask("check-ignore", "--", path))


def _is_newer(git_folder: Path, mark: GitMark) -> bool:
    """Whether a repository was made after the mark. Some of what `git init` writes is never written again."""
    return all(path.stat().st_mtime >= mark.at for path in git_folder.iterdir())


def _go_back_to_creation(session: str, repo: Repo, mark: GitMark) -> None:
    """Start from a new worktree's first commit, since one command can make a worktree and change it."""
    request, moves = requests.load(session), GitActivity(repo, mark).moves
    if request and request.tree and (commit := moves[-1].new if moves else request.commit):
        with Workspace(repo) as workspace:
            tree = workspace.store.tree_of(commit)
        requests.save(session, replace(request, tree=tree, judged=tree, commit=commit, mark=mark))
