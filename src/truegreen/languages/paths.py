"""What a language says about file names: which files are tests, manifests, configuration or plug-ins.

A language's `paths.py` defines `PATHS`. Every scan loads all of them, so they import little and compile nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from truegreen.core.change import Change, Files
from truegreen.formats.files import exists


class Paths(Protocol):
    """Subclass this for the defaults. Each `str` is a regular expression, and an empty one matches nothing."""

    # These must match a file's whole name.
    code_file: str = ""  # code, as opposed to data
    test_file: str = ""
    maybe_test_file: str = ""  # a test only if its text matches `test_code`
    test_folder_file: str = ""  # shows that a folder such as spec/ holds tests, like a `test_file`
    tested_in_place: str = ""  # code whose tests sit beside it, so a folder of it with tests is still source
    setup_file: str = ""  # a test helper if the base has it, and a plug-in if it is new
    runner_config: str = ""
    unread_config: str = ""  # runner configuration that no `RunnerConfig` reads
    mixed_config: str = ""  # runner configuration that also configures the build; see `Manifests`
    dependency_list: str = ""  # not test data, even in a folder of tests
    quality_config: Mapping[str, str] = {}  # lint, type and coverage settings, each with the programs that read it

    # These may match anywhere in a path.
    plugin_path: str = ""  # loaded by a runner or an interpreter without being asked for
    shipped_path: str = ""  # never a test, whatever its name
    namespace_path: str = ""  # its folders are named after packages, so `data` there is not test data
    obvious_test_path: str = ""  # a test by its path alone; a rule's `forbid_imports` skips it
    built_path: str = ""  # generated from the source, such as a bundle

    test_code: str = ""  # matches a line of a file that holds tests
    interpreter: str = ""  # matches the name of a program whose first argument is a script
    grammars: Mapping[str, str] = {}  # for each suffix without its dot, the ast-grep grammar; see `Rules`

    manifests: tuple[str, ...] = ()  # files that hold both dependencies and test settings; see `Manifests`
    root_markers: tuple[str, ...] = ()  # files that mark the top folder of a project
    package_markers: tuple[str, ...] = ()  # files that make a folder an importable package
    shared_setup_files: tuple[str, ...] = ()  # test files that affect all the tests in their folder
    installed_folders: tuple[str, ...] = ()  # folders that hold installed packages
    environment_folders: tuple[str, ...] = ()  # folders that a package manager creates in a project
    plugin_endings: tuple[str, ...] = ()  # how the names of plug-ins and of configuration written as code end
    collectable_endings: tuple[str, ...] = ()  # how the names of files end that `collected_names` can match
    inline_test_markers: tuple[str, ...] = ()  # a source file with none of these holds no tests; see `InlineTests`

    def may_be_shipped(self, base: Files, path: str) -> bool:
        """True if a file that is named like a test may be source, so that its text must decide."""
        return False

    def is_declared_test(self, change: Change, path: str) -> bool:
        """True if another file declares this one as test code."""
        return False

    def is_fixture_code(self, change: Change, path: str) -> bool:
        """True if a file in a folder of test data is helper code for the tests."""
        return False

    def follows_source(self, change: Change, path: str) -> bool:
        """True if a file in a folder of tests was generated from the source, and so counts as source."""
        return False

    def is_plugin(self, change: Change, path: str, is_root: Callable[[str], bool]) -> bool:
        """True for a plug-in that `plugin_path` cannot recognise by its path alone."""
        return False

    def shadowed(self, change: Change, path: str, is_root: Callable[[str], bool]) -> str:
        """The module of a runner or of the standard library that a new file would replace; "" if there is none."""
        return ""

    def collected_names(self, base: Files, folder: str, words: Sequence[str]) -> list[str]:
        """Globs for extra test files, from the configuration in `folder` and from the `words` of the checks."""
        return []

    def collected_arguments(self, program: str, words: Sequence[str]) -> Sequence[str]:
        """The words of a command that name test files which are not named like tests."""
        return ()


def first_version(change: Change, path: str) -> Files:
    """The base if it has the file, and otherwise the head."""
    return change.base if exists(change.base, path) else change.head
