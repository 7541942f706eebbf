"""The files as they were when the request began."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from truegreen.core.change import Edits
from truegreen.hooks import requests
from truegreen.hooks.own_work import rebased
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
        from truegreen.workspace.projects import Workspace

        with Workspace(repo) as workspace:
            store, now = workspace.store, workspace.store.working_tree()
            # How a conflict is resolved decides which of its sides is the original.
            return _from(store, rebased(store, session, request, store.edited(now, edits)).tree, now, scope, edits)
    if not (commit := repo.resolve("HEAD") if session else scope.commit):
        return dict.fromkeys(edits)
    with tempfile.TemporaryDirectory() as folder, closing(Store(repo, Path(folder))) as store:
        return _from(store, store.tree_of(commit), store.working_tree(), scope, edits)


def _from(store: Store, tree: str, now: str, scope: Scope, paths: Iterable[str]) -> dict[str, bytes | None]:
    change = store.change(tree, now)
    changed = sorted((file.path for file in change.files), key=lambda path: not scope.watches(path))
    return {path: change.base.read(path) for path in (*paths, *changed[:_MOST_FILES])}
