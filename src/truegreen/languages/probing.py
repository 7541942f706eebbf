"""What the probes and signals need from a language: the object `PROBING` in `languages/X/probing.py`.

A language without this part gets no probes. With the defaults alone, each variant of a test is an edit of the test in
place, and needs a run of its own. With `can_clone` and `clone`, all variants share one run.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from truegreen.languages import part_for
from truegreen.languages.base import Case
from truegreen.languages.edits import Edit, span
from truegreen.languages.signal_names import SignalNames
from truegreen.languages.tree import Node

# The starts of the names of the environment variables that a disguised test removes.
HIDDEN_VARIABLES = "PYTEST|JEST|VITEST|NODE_TEST|NODE_ENV"


class CloneRequest(NamedTuple):
    """A test to copy, and how the copy is to differ."""

    case: Case
    root: Node  # the test's file
    cases: Sequence[Case]  # all the tests in that file
    reported_name: tuple[str, ...]  # the test's name in the runner's results
    edits: Sequence[Edit]  # all in the test's file
    tag: str  # a word that no other clone in the run has, for use in names
    disguised: bool  # give the test and its file other names, and hide the runner's environment variables
    repeated: bool  # run the test twice in one process

    @property
    def path(self) -> str:
        return self.root.source.path


class Result(Protocol):
    """The fields of a test's result that show whether it comes from a clone."""

    @property
    def path(self) -> str | None: ...
    @property
    def name(self) -> tuple[str, ...]: ...
    @property
    def outcome(self) -> str: ...


class Clone(NamedTuple):
    """A copy of a test: a new file, or text to insert into an existing one."""

    path: str
    text: str
    names: list[tuple[str, ...]]  # the tests to select in that file; an empty name selects the whole file
    owns: Callable[[Result], bool]  # whether a result comes from this clone
    after: str | None = None  # insert `text` after this text; None for a new file


class Probing(Protocol):
    """A language may subclass this, for the defaults."""

    names: SignalNames = SignalNames()
    tests_in_source: bool = False  # unit tests usually live in the source file that they test
    early_return: str = "if (true) { return; }"  # a statement that ends a test

    def can_clone(self, case: Case) -> bool:
        return False

    def clone(self, request: CloneRequest) -> Clone:
        """Copy a test for which `can_clone` is true."""
        raise TypeError(f"the tests in {request.path} cannot be cloned")

    def failure(self, case: Case, text: str) -> str:
        """A statement that makes this test fail with a message, or "" if there is none."""
        return ""

    def inserted(self, case: Case, statement: str, *, at_end: bool) -> Edit | None:
        """The edit that makes a statement the first or last of a test."""
        body = case.func.body
        if not (body.text.startswith("{") and body.text.endswith("}")):
            return None
        place = body.end - 1 if at_end else body.start + 1
        return Edit(span(body.source, place, place), f";{statement};")

    def redefined_test(self, namesakes: Sequence[Case]) -> Case | None:
        """The test that runs when a file declares several with one name, or None if the language does not say."""
        return None

    def may_report_as(self, case: Case, name: tuple[str, ...]) -> bool:
        """Whether a runner may report a test under this name, which is not the one that is written."""
        return False

    def nested_test(self, case: Case, row: str) -> Case:
        """The test inside `case` that is reported as `row`, or `case` itself."""
        return case

    def forced(self, condition: str, value: bool) -> str:
        """A condition that always has this value. It still evaluates `condition`, so no variable becomes unused."""
        return f"(({condition}) {'|| true' if value else '&& false'})"

    def import_lines(self, module: str, symbol: str) -> list[str]:
        """The usual ways to write an import on one line. `symbol` is "" for the module itself."""
        return []

    def module_of(self, loaded_name: str) -> str:
        """The module that a name given to a dynamic import stands for."""
        return loaded_name

    def test_mode_checks(self, code: str) -> Iterator[tuple[re.Match[str], str]]:
        """Each expression that asks whether tests are running, with a replacement that answers no."""
        return iter(())


def probing_for(path: str) -> Probing | None:
    found: Probing | None = part_for(path, "probing")
    return found


def clone_path(request: CloneRequest) -> str:
    """A new file name beside the test's own, which the runner collects as it does that one."""
    folder, name = posixpath.split(request.path)
    stem, dot, suffixes = name.partition(".")
    if request.disguised:
        stem = re.sub(r"[A-Za-z0-9]+", lambda w: w[0] if w[0].lower() in ("test", "tests", "spec") else "q", stem)
    has_prefix = stem.startswith("test") and not stem.endswith("_test")
    return posixpath.join(folder, (f"{stem}_{request.tag}" if has_prefix else f"{request.tag}_{stem}") + dot + suffixes)


def insert_before(statement: Node, code: str) -> list[Edit]:
    """The edit that puts `code` in front of a statement. There is none unless the statement starts its line."""
    starts_line = not statement.source.text[: statement.start].rpartition("\n")[2].strip()
    return [Edit(span(statement.source, statement.start, statement.start), code)] if starts_line else []
