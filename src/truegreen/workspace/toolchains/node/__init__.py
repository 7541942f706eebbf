"""npm, pnpm, Yarn, and the task runners on top of them.

Known limits: pnpm's private store starts empty, so the first install in a copy downloads again. pnpm 10 keeps a
`storeDir` from `pnpm-workspace.yaml`, which then needs `allow_write`. Nx's Vitest executor does not start the `vitest`
command, so only its exit status is judged.
"""

from __future__ import annotations

from collections.abc import Iterable

from truegreen.core.change import Change
from truegreen.workspace.toolchains.base import CopyPaths, DependencyChange
from truegreen.workspace.toolchains.node import corepack, pnpm, task_runners, yarn
from truegreen.workspace.toolchains.node.dependencies import changed_projects


class Node:
    def prepare(self, paths: CopyPaths, env: dict[str, str]) -> None:
        listed = (*paths.files_named("package.json"), *paths.files_named("nx.json"))
        folders = sorted({name.rpartition("/")[0] for name in listed})
        if not folders:
            return
        for tool in (corepack, pnpm, yarn, task_runners):
            tool.prepare(paths, folders, env)

    def dependency_changes(self, change: Change, paths: CopyPaths) -> Iterable[DependencyChange]:
        return changed_projects(change, paths)
