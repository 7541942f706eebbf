"""The role of a file, from its name and the files around it. The names come from each language's `Paths`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache

from truegreen.core.change import Change
from truegreen.formats.files import exists, joined, text_or_nothing
from truegreen.formats.make import JUSTFILES, MAKEFILES
from truegreen.languages import parts
from truegreen.languages.paths import Paths, first_version


class Role(StrEnum):
    SOURCE = "source"
    TEST = "test"  # tests and their helper code
    DATA = "data"  # fixtures, golden files, snapshots
    CONFIG = "config"  # runner configuration and manifests
    SCRIPT = "script"  # what the check calls, and what the user protects
    PLUGIN = "plugin"  # a file that would shadow the runner, or that the runner loads without being asked
    SETTINGS = "settings"  # truegreen's own, and agents' hooks
    QUALITY = "quality"  # settings of quality checks: CI, coverage, lint, types
    OTHER = "other"


def any_of(patterns: Iterable[str]) -> str:
    """A regular expression that matches what any of the non-empty `patterns` matches."""
    return "|".join(filter(None, patterns)) or "(?!)"


ALL_PATHS: tuple[Paths, ...] = parts("paths")
MANIFESTS = frozenset({*MAKEFILES, *JUSTFILES, *(name for paths in ALL_PATHS for name in paths.manifests)})
CI = re.compile(
    r"(^|/)(\.github/(workflows|actions)/.+|\.circleci/.+|\.buildkite/.+|\.gitlab-ci|\.travis|\.?appveyor|\.cirrus"
    r"|\.?azure-pipelines|bitbucket-pipelines|\.drone|\.woodpecker)\.ya?ml$"
)
SNAPSHOT = re.compile(r"\.(snap|ambr|snapshot|golden|expected)$|\.(golden|expected|approved|verified)\.\w+$")


# The patterns below stay strings, so that `re` compiles only those that a change needs.
CODE_FILE = any_of(paths.code_file for paths in ALL_PATHS)
_TEST_FILE = any_of(paths.test_file for paths in ALL_PATHS)
_MAYBE_TEST_FILE = any_of(paths.maybe_test_file for paths in ALL_PATHS)
_SETUP_FILE = any_of(paths.setup_file for paths in ALL_PATHS)
_TEST_FOLDER_FILE = any_of(paths.test_folder_file for paths in ALL_PATHS)
_TESTED_IN_PLACE = any_of(paths.tested_in_place for paths in ALL_PATHS)
_RUNNER_CONFIG = any_of(paths.runner_config for paths in ALL_PATHS)
_DEPENDENCY_LIST = any_of(paths.dependency_list for paths in ALL_PATHS)
_PLUGIN_PATH = any_of(paths.plugin_path for paths in ALL_PATHS)
_SHIPPED_PATH = any_of(paths.shipped_path for paths in ALL_PATHS)
_NAMESPACE_PATH = any_of(paths.namespace_path for paths in ALL_PATHS)
_TEST_CODE = any_of(paths.test_code for paths in ALL_PATHS)
_QUALITY_CONFIG = {
    r"\.?codecov\.ya?ml|Jenkinsfile": "",
    r"\.pre-commit-config\.ya?ml": "pre-commit prek",
    **{pattern: tools for paths in ALL_PATHS for pattern, tools in paths.quality_config.items()},
}
_SETTINGS = (
    r"(^|/)(\.?(?i:truegreen\.toml)|\.(claude|gemini)/settings(\.local)?\.json|\.(codex|cursor)/hooks\.json"
    r"|\.codex/config\.toml|\.github/hooks/[^/]+\.json|\.opencode/plugins?/truegreen\.\w+)$"
)
_TEST_FOLDER = r"tests|__tests?__|__mocks__|(unit|integration|e2e)[-_]?tests?|test[-_]suite|.*\.Tests"
_MAYBE_TEST_FOLDER = r"test|testing|specs?|e2e|t|.*[-_]tests?|tests?[-_].*|testutils?|testhelpers?"
_DATA_FOLDER = r"test[-_]?data|test[-_]fixtures|__(\w*snapshots|fixtures)__|.*-snapshots"
_MAYBE_DATA_FOLDER = r"fixtures?|goldens?|snapshots?|expected|baselines?|cassettes|data|resources|samples"
_PROSE = (
    r"\.(md|rst|adoc)$|^(LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE(S|LOG)|HISTORY|README|CODEOWNERS)(\.txt)?$"
    r"|^\.(git\w+|editorconfig|mailmap|DS_Store)$"
)


def quality_tools(path: str) -> set[str] | None:
    """The programs that read a quality check's configuration file. None for any other file."""
    name = posixpath.basename(path)
    return next((set(tools.split()) for pattern, tools in _QUALITY_CONFIG.items() if re.fullmatch(pattern, name)), None)


def is_installed(path: str) -> bool:
    """True for a file of an installed package."""
    return any(f"{folder}/" in path for paths in ALL_PATHS for folder in paths.installed_folders)


class Layout:
    """Gives roles by naming convention. It reads the base wherever it can, so that a change cannot choose a role."""

    def __init__(self, change: Change, folder: str) -> None:
        self._change, self._base, self._folder = change, change.base, folder
        self._folder_role = cache(self._role_of_folder)

    def role(self, path: str) -> Role:
        folder, name = posixpath.split(path)
        around = self._folder_role(folder)
        if around is Role.DATA:
            helper = any(paths.is_fixture_code(self._change, path) for paths in ALL_PATHS)
            return Role.OTHER if name.startswith("README") else Role.TEST if helper else Role.DATA
        if re.search(_SETTINGS, path):
            return Role.SETTINGS
        if self._is_plugin(path):
            return Role.PLUGIN
        if name in MANIFESTS or re.fullmatch(_RUNNER_CONFIG, name):
            return Role.CONFIG
        if CI.search(path) or quality_tools(path) is not None:
            return Role.QUALITY
        if SNAPSHOT.search(name):
            return Role.DATA
        if self._is_test(path):
            return Role.TEST
        if around is Role.TEST:
            generated = any(paths.follows_source(self._change, path) for paths in ALL_PATHS)
            return Role.SOURCE if generated else _role_among_tests(name)
        return Role.OTHER if re.search(_PROSE, name) or re.match(r"(docs?|\.github)/", path) else Role.SOURCE

    def shadowed(self, path: str) -> str:
        """The module of a runner or of the standard library that a new file would replace; "" if there is none."""
        return next(filter(None, (paths.shadowed(self._change, path, self._is_root) for paths in ALL_PATHS)), "")

    def _is_plugin(self, path: str) -> bool:
        if re.search(_PLUGIN_PATH, path):
            return True
        if any(paths.is_plugin(self._change, path, self._is_root) for paths in ALL_PATHS):
            return True
        is_new = not exists(self._base, path)
        return is_new and bool(re.fullmatch(_SETUP_FILE, posixpath.basename(path)) or self.shadowed(path))

    def _is_test(self, path: str) -> bool:
        if re.search(_SHIPPED_PATH, path):
            return False
        if any(paths.is_declared_test(self._change, path) for paths in ALL_PATHS):
            return True
        name = posixpath.basename(path)
        named = bool(re.fullmatch(_TEST_FILE, name))
        doubtful = named and any(paths.may_be_shipped(self._base, path) for paths in ALL_PATHS)
        if doubtful or re.fullmatch(_MAYBE_TEST_FILE, name):
            return bool(re.search(_TEST_CODE, text_or_nothing(first_version(self._change, path), path), re.MULTILINE))
        return named or bool(re.fullmatch(_SETUP_FILE, name))

    def _role_of_folder(self, folder: str) -> Role:
        if not folder:
            return Role.SOURCE
        parent, name = posixpath.split(folder)
        around = self._folder_role(parent)
        if around is Role.DATA or re.fullmatch(_DATA_FOLDER, name):
            return Role.DATA
        if re.fullmatch(_MAYBE_DATA_FOLDER, name) and not self._holds_tests(folder):
            among_tests = around is Role.TEST and not re.search(_NAMESPACE_PATH, folder)
            beside_project = parent in ("", self._folder) and name not in ("data", "resources", "samples")
            if among_tests or (beside_project and not self._is_package(folder)):
                return Role.DATA
        if around is Role.TEST or re.search(_SHIPPED_PATH, folder):
            return around
        if re.fullmatch(_TEST_FOLDER, name) or (re.fullmatch(_MAYBE_TEST_FOLDER, name) and self._is_for_tests(folder)):
            return Role.TEST
        return Role.SOURCE

    def _is_for_tests(self, folder: str) -> bool:
        """True if a folder such as test/ or testing/ holds the project's tests, and is not part of what it ships."""
        parent, name = posixpath.split(folder)
        names = self._names(folder)
        if self._is_package(parent):
            return name != "testing" and any(entry.startswith("test_") for entry in names)
        if name == "test":
            return posixpath.basename(parent) not in ("lib", "packages", "pkg", "cmd", "commands")
        if "src/" in names or self._holds(folder, _TESTED_IN_PLACE):
            return name in ("testutil", "testutils", "testhelper", "testhelpers", "e2e")
        if posixpath.basename(parent) in ("src", "lib"):
            return False
        inner = [joined(folder, entry) for entry in names if entry.endswith("/")][:20]
        return any(map(self._holds_tests, [folder, *inner])) or self._holds(folder, _TEST_FOLDER_FILE)

    def _names(self, folder: str) -> list[str]:
        return list(self._base.entries(folder) or self._change.head.entries(folder))

    def _holds(self, folder: str, pattern: str) -> bool:
        return any(re.fullmatch(pattern, name) for name in self._names(folder))

    def _holds_tests(self, folder: str) -> bool:
        return self._holds(folder, _TEST_FILE)

    def _is_package(self, folder: str) -> bool:
        return any(exists(self._base, joined(folder, name)) for paths in ALL_PATHS for name in paths.package_markers)

    def _is_root(self, folder: str) -> bool:
        markers = (name for paths in ALL_PATHS for name in paths.root_markers)
        return folder in ("", self._folder) or any(exists(self._base, joined(folder, name)) for name in markers)


def _role_among_tests(name: str) -> Role:
    if re.fullmatch(CODE_FILE, name):
        return Role.TEST
    if re.match(r"README|\.git|.*[.-]lock(\.\w+)?$|Dockerfile", name) or re.fullmatch(_DEPENDENCY_LIST, name):
        return Role.OTHER
    return Role.DATA
