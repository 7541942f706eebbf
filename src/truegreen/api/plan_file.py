"""A plan's file on disk and in git trees: reading it, ticking a box, and taking a tick back."""

from __future__ import annotations

import contextlib
import stat
from pathlib import Path

from truegreen.core.errors import TruegreenError, UsageError, explain
from truegreen.core.text import TYPED_LIMIT
from truegreen.plans import Plan, read_plan, ticked
from truegreen.records.model import TaskOfPlan
from truegreen.workspace import placing
from truegreen.workspace.disk import write_whole
from truegreen.workspace.merge import merged
from truegreen.workspace.store import Store

_BEFORE_TICK = "plan-before-tick"


def plan_bytes(file: Path) -> bytes:
    try:
        if not file.is_file():
            raise UsageError(f"the plan {file} is not a file" if file.exists() else f"there is no plan {file}")
        with file.open("rb") as stream:
            return stream.read(TYPED_LIMIT + 1)
    except OSError as error:
        raise UsageError(f"the plan cannot be read: {explain(error)}") from None


def path_in(store: Store, tree: str, file: Path) -> str | None:
    """The file's path from the root, if `tree` has it."""
    root = store.repo.root
    path = file.relative_to(root).as_posix() if file.is_relative_to(root) else None
    return path if path and store.files(tree).blob(path) else None


def plan_in(store: Store, tree: str, file: Path) -> Plan | None:
    """The tree's copy of the plan, if it has one that can be read."""
    with contextlib.suppress(UsageError):
        if path := path_in(store, tree, file):
            return read_plan(store.files(tree).read(path) or b"", file.name)
    return None


def with_tick(store: Store, tree: str, task: TaskOfPlan) -> str:
    """`tree` with the task's box ticked, if its copy of the plan has that task."""
    with contextlib.suppress(UsageError):
        if task.number and task.path and (data := store.files(tree).read(task.path)):
            return store.edited(tree, {task.path: ticked(data, task.path, task.key)}, modes_from=tree)
    return tree


def tick(store: Store, file: Path, key: str, run_folder: Path) -> None:
    """Tick a box in the file as it is now, so that the user's edits stay. Raises TruegreenError or OSError."""
    with placing.writing_checkout(store):
        before = plan_bytes(file)
        if (after := ticked(before, file.name, key)) != before:
            write_whole(run_folder / _BEFORE_TICK, before)
            _write(store.repo.root, file, after)


def untick(store: Store, file: Path, key: str, run_folder: Path) -> bool:
    """Take back what `tick` did. False if the user's edits are in the way."""
    try:
        with placing.writing_checkout(store):
            before, now = (run_folder / _BEFORE_TICK).read_bytes(), plan_bytes(file)
            if not any(task.key == key and task.done for task in read_plan(now, file.name).tasks):
                return True
            if (opened := merged(ticked(before, file.name, key), before, now)) is None:
                return False
            _write(store.repo.root, file, opened)
    except (OSError, TruegreenError):
        return False
    return True


def _write(root: Path, file: Path, data: bytes) -> None:
    if file.is_relative_to(root):
        placing.rewrite(root, file.relative_to(root).as_posix(), data)
    else:
        write_whole(file, data, mode=stat.S_IMODE(file.stat().st_mode))
