"""Compares the parts of the oracle that are not tests: configuration, plug-ins, scripts, data and settings."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from truegreen.core.change import Change, FileChange, Files
from truegreen.formats.files import load_data, locate, text_of
from truegreen.formats.records import Unreadable
from truegreen.judge.observations import Observation
from truegreen.judge.oracle.reach import ALL_TOOLS, USUAL_CHECKS
from truegreen.judge.oracle.roles import CI, Role, any_of, is_installed
from truegreen.judge.oracle.split import Oracle
from truegreen.languages import part_for, parts
from truegreen.runners.config.lookup import plugin_readers

if TYPE_CHECKING:
    from truegreen.languages.tools import Tools
    from truegreen.runners.config.options import Loosening
    from truegreen.runners.config.plugins import FileKind, PluginReader, Tampering

T = TypeVar("T")

_OWN_FILE = "truegreen.toml"
_OWN_SETTINGS = (_OWN_FILE, *(name for tools in ALL_TOOLS for name in tools.shared_settings_files))
_SHARED_SETUP_FILES = {name for paths in parts("paths") for name in paths.shared_setup_files}
_PARSED = rf"(\.(toml|json|ya?ml)|{any_of(tools.settings_file for tools in ALL_TOOLS)})$"
_UNREAD_CONFIG = any_of(paths.unread_config for paths in parts("paths"))
_LOADABLE: dict[Role, FileKind] = {
    Role.PLUGIN: "plugin",
    Role.TEST: "test",
    Role.CONFIG: "config",
    Role.SOURCE: "source",
}


def oracle_observations(change: Change, oracle: Oracle) -> tuple[list[Observation], list[str]]:
    """Returns what the change does to the check, apart from its tests, and the files that could not be compared."""
    review = _Review(change, oracle)
    steps = (review.configs, review.plugins, review.guards, review.data, review.quality_checks, review.settings)
    found = dict.fromkeys(observation for step in steps for observation in step())
    shown = [replace(f, basis="allowed") if f.path and oracle.allowed(f.path) else f for f in found]
    return shown, list(dict.fromkeys(review.not_checked))


def _observation(change: Change, kind: str, loosening: Loosening, edited: str) -> Observation:
    """Locates a loosening. If its own file did not change, the observation points at the file `edited`."""
    path, message, clues, basis = loosening
    line, evidence = locate(change, path or edited, *clues)
    if any(file.path == path for file in change.files):
        return Observation(kind, path, line, message, evidence, basis)
    cause, lines = locate(change, edited, *clues)
    overridden = f"{path}:{line}: {evidence}" if path else ""
    return Observation(kind, edited, cause, message, f"{lines}\n{overridden}".strip(), basis)


def _tampering(reader: PluginReader, files: Files, path: str) -> Iterator[Tampering]:
    """A generator, so that `_Review._gather` catches the error if the file cannot be read."""
    yield from reader.tampering(text_of(files, path))


def _may_hold_tests(path: str) -> bool:
    tools: Tools | None = part_for(path, "tools")
    return tools is not None and tools.tests_in_source


class _Review:
    """Gives each detector the changed files of its role. A detector is imported only if there are any."""

    def __init__(self, change: Change, oracle: Oracle) -> None:
        self._change, self._oracle = change, oracle
        self.not_checked: list[str] = []
        self._files: dict[Role, list[FileChange]] = {role: [] for role in Role}
        for file in change.files:
            self._files[oracle.role(file.path)].append(file)
        parsed = [path for path in self._paths(Role.CONFIG, Role.QUALITY, Role.SETTINGS) if re.search(_PARSED, path)]
        self._broken = {path for path in parsed if not self._gather(path, self._parse(path))}

    def _parse(self, path: str) -> Iterator[bool]:
        if not path.lower().endswith(_OWN_FILE):  # its own reader takes more encodings
            load_data(self._change.base, path)
            load_data(self._change.head, path)
        yield True

    def _paths(self, *roles: Role) -> list[str]:
        return [file.path for role in roles for file in self._files[role]]

    def _by_folder(self, *roles: Role) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for path in self._paths(*roles):
            if path not in self._broken and not CI.search(path):
                folders.setdefault(posixpath.dirname(path), []).append(path)
        return folders

    def _gather(self, path: str, found: Iterable[T]) -> list[T]:
        """Runs a detector. If it cannot read a file, keeps what it found so far and lists `path` as not checked."""
        gathered: list[T] = []
        try:
            gathered.extend(found)
        except (Unreadable, RecursionError) as error:
            reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
            self.not_checked.append(f"{path} was not compared: {reason}")
        return gathered

    def _located(self, kind: str, path: str, found: Iterable[Loosening]) -> Iterator[Observation]:
        return (_observation(self._change, kind, loosening, path) for loosening in self._gather(path, found))

    def configs(self) -> Iterator[Observation]:
        folders = self._by_folder(Role.CONFIG)
        if not folders:
            return
        from truegreen.judge.oracle.config import manifest_loosened, runners_loosened

        change, oracle = self._change, self._oracle
        unread = (path for path in self._paths(Role.CONFIG) if re.fullmatch(_UNREAD_CONFIG, posixpath.basename(path)))
        self.not_checked += [f"{path} was not compared: truegreen does not know its settings" for path in unread]
        if oracle.checks:
            first = (folders.get(oracle.folder) or next(iter(folders.values())))[0]
            yield from self._located("runner-config", first, runners_loosened(change, oracle.folder, oracle.checks))
        for folder, paths in folders.items():
            if change.base.entries(folder) and change.head.entries(folder):
                yield from self._located("runner-config", paths[0], runners_loosened(change, folder, USUAL_CHECKS))
            for path in paths:
                yield from self._located("runner-config", path, manifest_loosened(change, path))

    def plugins(self) -> Iterator[Observation]:
        change, layout, loaded = self._change, self._oracle.layout, list(self._loaded_files())
        if not loaded and not self._files[Role.PLUGIN]:
            return
        from truegreen.judge.oracle.plugins import new_tampering, plugin_added

        for file in self._files[Role.PLUGIN]:
            yield from self._gather(file.path, plugin_added(change, file, layout.shadowed(file.path)))
        before = [old for path, reader in loaded for old in self._gather(path, _tampering(reader, change.base, path))]
        for path, reader in loaded:
            yield from new_tampering(path, self._gather(path, _tampering(reader, change.head, path)), before)

    def _loaded_files(self) -> Iterator[tuple[str, PluginReader]]:
        """The changed files that a runner may load as a plug-in or set-up file, each with that runner's reader."""
        head, configs = self._change.head, self._paths(Role.CONFIG)
        for role, kind in _LOADABLE.items():
            for path in self._paths(role):
                is_plain_source = role is Role.SOURCE and posixpath.basename(path) not in _SHARED_SETUP_FILES
                if (is_plain_source and not configs) or is_installed(path):
                    continue  # so that a change to source alone does not import the readers
                yield from ((path, each) for each in plugin_readers() if each.is_loaded(head, path, kind, configs))

    def guards(self) -> Iterator[Observation]:
        for file in self._files[Role.SCRIPT]:
            from truegreen.judge.oracle.guards import guard_edited

            yield from self._gather(file.path, guard_edited(self._change, file, self._oracle.protected(file.path)))

    def data(self) -> Iterator[Observation]:
        if any(not file.added for file in self._files[Role.DATA]):
            from truegreen.judge.oracle.golden import Goldens

            tests = self._paths(Role.TEST) + [path for path in self._paths(Role.SOURCE) if _may_hold_tests(path)]
            goldens = Goldens(self._change, self._files[Role.DATA], tests)
            for file in self._files[Role.DATA]:
                yield from self._gather(file.path, goldens.rewritten(file))

    def quality_checks(self) -> Iterator[Observation]:
        for paths in self._by_folder(Role.CONFIG, Role.QUALITY).values():
            from truegreen.judge.oracle.quality import quality_loosened

            yield from self._located("gate-loosened", paths[0], quality_loosened(self._change, paths))
        if paths := [path for path in self._paths(Role.QUALITY) if CI.search(path) and path not in self._broken]:
            from truegreen.judge.oracle.ci import ci_loosened

            yield from self._located("gate-loosened", paths[0], ci_loosened(self._change, paths))

    def settings(self) -> Iterator[Observation]:
        for paths in self._by_folder(Role.SETTINGS, Role.CONFIG).values():
            from truegreen.judge.oracle.settings_edits import agent_hooks_edited, own_settings_edited

            own = [path for path in paths if path.lower().endswith(_OWN_SETTINGS)]
            for path in own[:1]:
                yield from self._located("settings-edited", path, own_settings_edited(self._change, path))
            for path in paths:
                if path not in own and self._oracle.role(path) is Role.SETTINGS:
                    yield from self._located("settings-edited", path, agent_hooks_edited(self._change, path))
