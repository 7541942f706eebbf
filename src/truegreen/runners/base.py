"""The `Runner` protocol, and the records that a runner is given and returns."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from truegreen.runners.results import CaseResult, StepRun
from truegreen.workspace.process import CommandEnv

# Names the folder that reporters write to. A reporter unsets it, so that a runner started by a test reports nothing.
REPORTS = "TRUEGREEN_REPORTS"
MESSAGE_LIMIT = 4000
_INSTALLED = re.compile(r"(^|/)(site-packages|dist-packages|node_modules)/")


class Step(Struct, frozen=True):
    """One command that is about to run, or has just run."""

    site: CommandEnv
    command: str
    reports: Path  # a temporary folder for this step, outside the copy
    roots: tuple[str, ...]  # the copy's root folder: as given, then with links resolved
    only: tuple[CaseResult, ...] | None = None  # the tests to run; None for all
    junit: tuple[str, ...] = ()  # the globs in the `junit` setting
    add: bool = False  # the files of `only` are new, and run even if the command names other files

    @property
    def root(self) -> Path:
        return Path(self.roots[0])

    def relative(self, path: str) -> str | None:
        """An absolute path made relative to the copy's root; None if it is outside the copy."""
        for resolve in (os.path.normpath, os.path.realpath) if os.path.isabs(path) else ():
            candidate = resolve(path)
            for root in self.roots:
                if candidate == root or candidate.startswith(root + os.sep):
                    return candidate[len(root) + 1 :] or "."
        return None

    def where(self, frames: Iterable[tuple[str, int]]) -> str:
        """`path:line` of the first stack frame that is in the project's own code, if any."""
        for path, line in frames:
            inside = self.relative(path)
            if inside and not _INSTALLED.search(inside):
                return f"{inside}:{line}"
        return ""

    def portable(self, text: str) -> str:
        """The text without the paths that differ from one copy to the next."""
        text = text.replace(str(self.reports), "<reports>")
        for root in sorted(self.roots, key=len, reverse=True):
            if root in text:
                start = r"(?:file://|(?<![\w.])|(?<=\dm)|(?<=\\[nt]))" + re.escape(root)
                text = re.sub(start + r"(?![\w-])", ".", re.sub(start + "/", "", text))
        return text


class Report(Struct, frozen=True):
    """The results of one runner in one step."""

    cases: tuple[CaseResult, ...] = ()
    finished: bool = True  # every run that started also ended, with a result for each test that it found
    not_checked: tuple[str, ...] = ()
    unreadable: tuple[str, ...] = ()  # the notes in `not_checked` that are about a report file that could not be read

    @classmethod
    def of(cls, parts: Iterable[Report]) -> Report:
        reports = list(parts)
        return cls(
            tuple(case for report in reports for case in report.cases),
            all(report.finished for report in reports),
            tuple(note for report in reports for note in report.not_checked),
            tuple(note for report in reports for note in report.unreadable),
        )


class Runner(Protocol):
    """A test runner. Every runner takes part in every step, since `make test` could start any of them.

    A runner may also have any of the members of `OptionalMembers`.

    To add a runner, make a folder `runners/NAME/`, and list it in `RUNNERS` in `registry.py` (or in `CONFIG_ONLY`, if
    its results are not read). It holds:

    - `runner.py`, which defines `RUNNER`. `PythonRunner`, `NodeRunner` and `RubyRunner`, in the `*_common` folders,
      load a reporter and read its journal, a file with one JSON event on each line.
    - `reporter.*`, which runs inside the check and writes the results. Every sandbox lets the check read it.
    - `config.py` and `plugins.py`, both optional, for the scan: see `RunnerConfig` and `PluginReader` in `config/`.

    Another package names its class in an entry point of the group `truegreen.runners`. It replaces a built-in runner of
    the same name, and keeps the optional members that it does not define.
    """

    @property
    def name(self) -> str: ...

    def named_by(self, words: list[str]) -> bool:
        """Whether this simple command runs tests with this runner, so that it is a fault if no test reports."""

    def prepare(self, step: Step, env: dict[str, str]) -> None:
        """Change `env` so that the runner, if it starts, reports to `step.reports` and honours `step.only`."""

    def read(self, step: Step) -> Report | None:
        """The results, or None if the runner did not start."""


class OptionalMembers(Protocol):
    """What a `Runner` may add. Patterns are regular expressions, in which `^` and `$` match at every line.

    Runners of one language can share a member through a base class: equal patterns and functions are used once.
    """

    start_errors: tuple[str, ...]  # patterns for the output line which says that the command could not start
    no_tests_output: tuple[str, ...]  # patterns for the output of a run that found no tests
    test_programs: tuple[str, ...]  # patterns for the names of programs that run tests, such as "tox"
    build_tools: tuple[str, ...]  # patterns for the names of programs that run tests when given `test`, such as "npm"

    def detect_check(self, folder: Path) -> str | None:
        """The command that runs the tests of the project in `folder`, or None."""

    def usage_error(self, step: StepRun, output: str) -> str | None:
        """The line of a failed step's output in which the runner rejects its options or settings, or None."""

    def drop_duplicates(self, reports: dict[str, Report]) -> dict[str, Report]:
        """One step's reports, by runner, without this runner's results for tests that another has reported."""


def case_id(path: str | None, name: Iterable[str], row: str = "") -> str:
    return "::".join(filter(None, (path, *name))) + (f"[{row}]" if row else "")


def add_path(env: dict[str, str], variable: str, path: Path | str) -> None:
    """Put `path` at the front of a list of paths, unless it is there already."""
    paths = [entry for entry in env.get(variable, "").split(os.pathsep) if entry]
    if str(path) not in paths:
        env[variable] = os.pathsep.join([str(path), *paths])
