"""The files as they were when the request began."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from truegreen.core.change import Edits
from truegreen.hooks import requests
from truegreen.hooks.git_activity import is_idle
from truegreen.hooks.scope import Scope, root_of
from truegreen.workspace.git import Repo
from truegreen.workspace.store import Store

_MOST_FILES = 200


def originals(scope: Scope, session: str, edits: Edits) -> dict[str, bytes | None]:
    """The original contents of the edited files, and of the files that have changed since; None for a file that is new.

    They come from the request's snapshot with what git has brought since, or without a snapshot from HEAD.
    """
    repo, request = Repo.find(scope.root), requests.load(session) if session else None
    if request and request.tree and root_of(request.place) == scope.root:
        # A `Workspace` would also start a process to clean up after us, which costs too much for each write.
        with closing(Store(repo, _store_folder(repo, request))) as store:
            now = store.working_tree()
            if not is_idle(repo, session, request.mark):
                from truegreen.hooks.own_work import rebased

                # How a conflict is resolved decides which of its sides is the original.
                request = rebased(store, session, request, store.edited(now, edits))
            return _from(store, request.tree, now, scope, edits)
    if not (commit := repo.resolve("HEAD") if session else scope.commit):
        return dict.fromkeys(edits)
    import tempfile

    with tempfile.TemporaryDirectory() as folder, closing(Store(repo, Path(folder))) as store:
        return _from(store, store.tree_of(commit), store.working_tree(), scope, edits)


def _store_folder(repo: Repo, request: requests.Request) -> Path:
    if request.store:
        return Path(request.store)
    from truegreen.workspace.disk import project_home

    return project_home(repo.root)


def _from(store: Store, tree: str, now: str, scope: Scope, paths: Iterable[str]) -> dict[str, bytes | None]:
    change = store.change(tree, now)
    changed = sorted((file.path for file in change.files), key=lambda path: not scope.watches(path))
    return {path: change.base.read(path) for path in (*paths, *changed[:_MOST_FILES])}
