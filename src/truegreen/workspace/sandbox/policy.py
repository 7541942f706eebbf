"""Decides what a command in one copy may change and read."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from truegreen.settings import Settings
from truegreen.workspace.copies import Copy
from truegreen.workspace.disk import copies_home, state_home
from truegreen.workspace.projects import Workspace
from truegreen.workspace.sandbox import places
from truegreen.workspace.sandbox.backend import Access, Policy, Traits


def commands_of(settings: Settings) -> list[str]:
    services = (command or "" for service in settings.service for command in (service.command, service.ready))
    return [*settings.check, settings.setup or "", *services]


def writable(settings: Settings, root: Path) -> list[Path]:
    """Return the paths in `allow_write`, resolved."""
    return places.real(root / os.path.expanduser(path) for path in settings.allow_write)


def policy_for(
    workspace: Workspace,
    copy: Copy,
    settings: Settings,
    traits: Traits,
    *,
    dependencies: Sequence[Path],
    hidden: Sequence[Path],
    state: Mapping[Path, Access],
    locked_down: bool,
) -> Policy:
    """Build the policy for one command. `state` is the agent's own. For one path, a later rule replaces an earlier."""
    root, commands = workspace.repo.root, commands_of(settings)
    isolated, offline = settings.sealed or bool(hidden), settings.sealed or locked_down
    originals, hidden_paths = places.originals(workspace.repo), places.real(hidden)
    closed = [state_home(), copies_home(), *hidden_paths, *(originals if isolated else ())]
    paths: dict[Path, Access] = {}

    def grant(access: Access, chosen: Iterable[Path], *, outside: Sequence[Path]) -> None:
        paths.update({path: access for path in chosen if not _under(path, outside)})

    # Where rules do not nest, a protected part would keep these folders from getting new entries.
    opened = [*(path for path in state if state[path] == "write"), *writable(settings, root)]
    whole = [] if traits.nests else opened
    grant("read", places.tools(commands), outside=[*closed, *whole])
    grant("read", originals, outside=closed)
    if locked_down:  # its temporary folders start empty, but for the check's own scripts
        grant("read", filter(os.path.isfile, places.real(places.named_in(commands))), outside=closed)
    if offline:  # the sockets of daemons that would reach the network on a command's behalf
        grant("blank", [Path("/run")], outside=closed)
        grant("read", [Path("/run/current-system")], outside=closed)
    grant("blank" if locked_down else "write", places.temporary(), outside=[*closed, *originals])
    grant("write", (path for path in state if state[path] == "write"), outside=closed)
    grant("read", (path for path in state if state[path] == "read"), outside=[*closed, *whole])
    grant("hide", closed, outside=())
    own = [path for path in places.real((sys.prefix, sys.base_prefix, *places.HELPERS)) if path not in closed]
    shared = places.real(copy.shared)
    grant(
        "read",
        [*shared, *own, copy.proxy_folder, *([] if isolated else [workspace.store.objects_dir])],
        outside=hidden_paths,
    )
    if not traits.mounts:  # no link can lead from the hidden checkout to the copy, and scripts name their interpreter
        grant("read", dependencies, outside=hidden_paths)
    grant("read" if locked_down else "write", writable(settings, root), outside=closed)
    if not locked_down:
        grant("write", _opened(shared, writable(settings, root), root), outside=hidden_paths)
    grant("write", [copy.root.parent, copy.private, copy.cache], outside=())
    mounted = [path for path, access in paths.items() if access != "hide"]
    checkout_links = dict(_checkout_links(root, copy.root, mounted)) if isolated and traits.mounts else {}
    return Policy(paths, checkout_links | _lost_links(paths), offline)


def holds_protected(policy: Policy, folder: Path) -> bool:
    """Whether anything inside `folder` is closed to writing."""
    return any(access != "write" and folder in path.parents and path.exists() for path, access in policy.paths.items())


def _opened(shared: Sequence[Path], allowed: Sequence[Path], checkout: Path) -> list[Path]:
    """Return the linked paths that `allow_write` makes writable. A folder above the checkout does not count."""
    around = [folder for folder in allowed if folder not in checkout.parents]
    return [*(path for path in allowed if _under(path, shared)), *(path for path in shared if _under(path, around))]


def _under(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.parts[: len(folder.parts)] == folder.parts for folder in folders)


def _lost_links(paths: Mapping[Path, Access]) -> dict[Path, Path]:
    """Entries of PATH that lead through a link in an emptied folder, as fnm's do in /run."""
    links: dict[Path, Path] = {}
    for entry in sorted(Path(os.path.normpath(entry)) for entry in os.get_exec_path() if os.path.isabs(entry)):
        around = next((paths[folder] for folder in (entry, *entry.parents) if folder in paths), None)
        if around == "blank" and not _under(entry, links) and (target := places.real([entry])[0]) != entry:
            links[entry] = target
    return links


def _checkout_links(original: Path, copy: Path, mounted: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    """Links from the hidden checkout to the copy. Python drops an editable install whose folder is not there."""
    inside = [path for path in mounted if _under(path, [original])]
    for name in os.listdir(copy) if copy.is_dir() and not copy.is_symlink() else ():
        if name == ".git" or original / name in inside:
            continue
        if any(_under(path, [original / name]) for path in inside):
            yield from _checkout_links(original / name, copy / name, inside)
        else:
            yield original / name, copy / name
