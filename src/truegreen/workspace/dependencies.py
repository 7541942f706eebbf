"""Gives a copy the dependencies that its tree asks for, when they are not those that the user has installed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from truegreen.core.text import clip, listed
from truegreen.workspace.process import Finished
from truegreen.workspace.store import Store
from truegreen.workspace.toolchains import TOOLCHAINS
from truegreen.workspace.toolchains.base import CopyPaths, DependencyChange

# Installers' messages for an unreachable registry, which is not the change's fault.
_NO_NETWORK = re.compile(
    r"ENOTFOUND|EAI_AGAIN|ECONNRE(FUSED|SET)|ETIMEDOUT|ENETUNREACH|ENOTCACHED|name resolution|dns error"
    r"|Failed to establish a new connection|Connection refused|Network is unreachable|All attempts to connect"
    r"|ConnectError|Network connectivity is disabled",
    re.IGNORECASE,
)


class Dependencies:
    """Tracks dependency changes from the tree `base`. The user's environment was built for the tree `installed`."""

    def __init__(self, store: Store, base: str, installed: str) -> None:
        self._store = store
        self._base = base
        self._installed = installed
        self._changes: dict[tuple[str, str], Sequence[DependencyChange]] = {}
        self._not_installed: dict[str, dict[str, None]] = {}

    def to_install(self, tree: str, paths: CopyPaths) -> Sequence[DependencyChange]:
        """What must be installed in the copy at `paths`, which holds `tree`."""
        own = self._between(self._base, tree, paths)
        places = {(change.folder, change.install) for change in own}
        others = self._between(self._installed, tree, paths)
        return [*own, *(change for change in others if (change.folder, change.install) not in places)]

    def is_caused_by_change(self, tree: str, change: DependencyChange) -> bool:
        """Whether the difference comes from the change to `tree`, and not from the user's working tree."""
        return change in self._changes.get((self._base, tree), ())

    def could_not_install(self, tree: str, change: DependencyChange, why: str) -> None:
        line = f"the dependencies in {listed(list(change.files))}, which were not installed for the check: {why}"
        self._not_installed.setdefault(tree, {})[line] = None

    def not_installed(self, tree: str) -> list[str]:
        return list(self._not_installed.get(tree, ()))

    def changes_in(self, tree: str) -> Sequence[DependencyChange]:
        """How the dependencies of a tree that has been run differ from the base's."""
        return self._changes.get((self._base, tree), ())

    def _between(self, old: str, new: str, paths: CopyPaths) -> Sequence[DependencyChange]:
        if old == new:
            return ()
        change = self._store.change(old, new)
        # Not cached: a command may name the copy that it is for.
        self._changes[old, new] = [one for tools in TOOLCHAINS for one in tools.dependency_changes(change, paths)]
        return self._changes[old, new]


def external_cause(done: Finished) -> str | None:
    """Return the cause of a failed install if it is not the change's fault, such as an unreachable registry."""
    if done.timed_out:
        return "the install ran out of time"
    if done.code == 127:
        return f"the installer is missing: {last_line(done)}"
    return "the package registry could not be reached" if _NO_NETWORK.search(done.output[-20_000:]) else None


def last_line(done: Finished) -> str:
    """The last line that names an error, if one near the end does. Installers often end with where to find help."""
    lines = done.output.strip().split("\n")[-5:]
    return clip(next((line for line in reversed(lines) if re.search(r"\bERR", line)), lines[-1]).strip(), 300)
