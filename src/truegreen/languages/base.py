"""The protocol that each language implements, and the records that it returns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from truegreen.core.change import Files
from truegreen.languages.tree import NOTHING, Node, Source


class Case(NamedTuple):
    """A test, as it is declared."""

    name: tuple[str, ...]
    node: Node  # the whole declaration
    func: Node
    scopes: tuple[Node, ...] = ()  # the classes and blocks around it, outermost first
    marks: tuple[Node, ...] = ()  # its decorators and attributes, with those of its scopes
    setup: tuple[Node, ...] = ()  # statements and functions that run before it
    uses: tuple[str, ...] = ()  # names of definitions that run before it, where they exist
    inline: bool = False  # it lives in a source file, whose own definitions are the subject and not helpers


class Claim(NamedTuple):
    """The condition that one assertion checks.

    The relations are: same (identity), equal, loose, close, partial, contains, matches, truthy, falsy, <, <=, >, >=,
    raises, snapshot and runs; "not " before any of them; and the name of any other matcher.
    """

    relation: str
    subject: Node
    expected: Node = NOTHING
    detail: Node = NOTHING  # for close, a `tolerance`; for raises, the message to match

    @property
    def nodes(self) -> tuple[Node, Node, Node]:
        return self.subject, self.expected, self.detail

    @property
    def key(self) -> int:
        return hash((self.relation, self.subject.key, self.expected.key, self.detail.key))


class Skip(NamedTuple):
    """The test does not count. As a mark, a node of kind "skip" says the same, with `how` as its value."""

    how: str  # completes "test_x is now ..."
    condition: Node = NOTHING
    always: bool = False  # it applies on every run: `condition` only names the outcome that no longer fails the test


class Mock(NamedTuple):
    target: str  # a dotted name, or a module as an import would spell it
    is_module: bool = False


class Rows(NamedTuple):
    """The test runs once for each row. As a mark, a node of kind "rows" with these two kids says the same."""

    pattern: Node
    rows: Node


class Signal(NamedTuple):
    """ "fail": the test fails here. "swallow": failures inside this context are dropped."""

    what: str


Effect = Claim | Skip | Mock | Rows | Signal
FAIL = Signal("fail")
SWALLOW = Signal("swallow")
UNCOLLECTED = "not collected"


class Language(Protocol):
    """A language may subclass this, for the defaults.

    To add a language (`java` is the shortest example):

    - Make `languages/NAME/language.py` with an instance `LANGUAGE`, and list its suffixes in `LANGUAGES`. It converts
      syntax to the tree of `tree.py`; for a grammar that ast-grep has, `lowering.py` does most of that.
    - Add optional parts. The part `paths` is the object `PATHS` in `NAME/paths.py`, and the module of the same name
      here describes it. Write `paths` first. The others are `idioms`, `probing`, `markers`, `tools`, `quality`,
      `silencing`, `manifests`, `inline_tests`, `snapshots`, `rules`, `withholding`, `definitions`, `trap` (see
      `traps.py`) and `gate` (see `gate_rules.py`; without it, every write is scanned).
    - Move what `languages/other/` and `runners/unreported.py` say about it into its own folders.
    - Add its `Runner`, and if its package manager needs help in a copy, a module in `workspace/toolchains/`.
    - Add tests, and install their programs in `.ci/install-toolchains`. If its name is a word that the judge uses, as
      `go` is, give it a narrower pattern in `tests/test_layers.py`.

    A plug-in (see this package's docstring) may have only the parts `idioms`, `probing`, `trap`, `markers`,
    `inline_tests` and `withholding`.
    """

    name: str
    suffixes: tuple[str, ...]
    inline_hints: tuple[str, ...] = ()  # a source file with none of these holds no tests
    assertion_names: frozenset[str] = frozenset()  # names that tests trust to fail
    catch_alls: frozenset[str] = frozenset()  # exception types that a failed assertion is an instance of
    subtests: frozenset[str] = frozenset()  # functions that are sure to run the callback that they are given
    shares_folder: bool = False  # test files see each other's definitions without importing them

    def parse(self, source: Source) -> Node:
        """The file as a block. Text that cannot be read sets `source.fault`."""

    def cases(self, module: Node, is_test: bool) -> list[Case]:
        """The tests that a file declares."""

    def effects(self, node: Node) -> Sequence[Effect] | None:
        """What an evaluated call or mark does to a test: nothing for logging, and None for ordinary code."""

    def collects(self, path: str) -> bool:
        """Whether the usual runners look for tests in a file of this name."""
        return True

    def module_name(self, path: str, module: str) -> str:
        """The dotted name of an imported module, the same from whichever file it is imported."""
        return ""

    def module_paths(self, path: str, module: str) -> Sequence[str]:
        """The files that an import may mean."""
        return ()

    def implicit_imports(self, path: str, name: str, files: Files) -> Sequence[str]:
        """The files that may define a name for this file, with no import."""
        return ()

    def fixture_files(self, path: str) -> Sequence[str]:
        """The files that may fill a test's parameters, nearest first."""
        return ()

    def fixture(self, func: Node) -> Node:
        """The mark that makes a function a fixture, if it has one."""
        return NOTHING

    def defers(self, call: Node, func: Node) -> bool:
        """Whether a call of this function, as a statement of its own, runs none of it."""
        return False

    def shared_setup(self, module: Node) -> list[Case]:
        """Code in this file that runs around the tests of other files."""
        return []
