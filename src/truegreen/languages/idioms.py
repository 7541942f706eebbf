"""What the test comparison needs to know about a language's standard library and test frameworks.

This part is optional. A built-in language defines `IDIOMS` in its `idioms.py`, and a plug-in has an attribute `idioms`.
Names that mean the same in several languages, such as `len` and `append`, need no entry.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import MappingProxyType

from truegreen.languages import part_for
from truegreen.languages.base import Case, Claim
from truegreen.languages.tree import NOTHING, Node


class Idioms:
    """The defaults. A language overrides what it has."""

    # Names of functions and methods
    mock_factories: tuple[str, ...] = ()  # return a mock function
    partial_functions: tuple[str, ...] = ()  # bind some arguments of their first argument
    conversions: tuple[str, ...] = ()  # return their first argument as another type
    collection_copies: tuple[str, ...] = ()  # copy a collection into another kind of collection
    reorderings: tuple[str, ...] = ()  # return the same items in another order
    selections: tuple[str, ...] = ()  # return only some of the items
    attribute_setters: tuple[str, ...] = ()  # take an object, the name of an attribute and a value
    import_functions: tuple[str, ...] = ()  # return a module
    transparent_decorators: tuple[str, ...] = ()  # leave the behaviour of a function unchanged

    # Other names
    base_errors: tuple[str, ...] = ()  # error types that nearly all others inherit from
    error_attributes: tuple[str, ...] = ()  # give the error itself, from an object that captured it
    assertion_packages: tuple[str, ...] = ()  # packages that provide assertions
    own_module_names: tuple[str, ...] = ()  # stand for the current module in the target of a mock
    called_as: Mapping[str, str] = MappingProxyType({})  # methods that are called through another name
    index_stems: tuple[str, ...] = ()  # files, without their suffix, that are imported by their folder's name
    # Parts of names through which a condition may hold on one machine, or at one time, and not on another
    machine_words: tuple[str, ...] = (
        "env", "environ", "getenv", "lookupenv", "getproperty", "platform", "os", "sys", "process", "runtime", "cfg",
        "short", "socket", "which", "now", "today", "date", "time", "random", "rand", "getuser", "getoption",
    )  # fmt: skip
    empty_statement = ""
    doc_test_term = "example"  # what messages call a test inside documentation

    def current_name(self, dotted: str) -> str:
        """The present name of something that the standard library has moved. Any other name is returned as it is."""
        return dotted

    def simplify_call(self, call: Node, function: str, given: list[Node]) -> Node:
        """A simpler node with the same value as a call, or NOTHING.

        `function` is the callee's dotted name, if it has one, and `given` holds the evaluated positional arguments.
        """
        return NOTHING

    def fixture_alias(self, func: Node) -> str:
        """The name under which tests ask for a fixture, if it is not the function's own."""
        return ""

    def fixture_aliases(self, text: str) -> list[str]:
        """All such names in a file, found without parsing it."""
        return []

    def fixture_table(self, mark: Node) -> Node:
        """The rows of a parametrised fixture, from the mark that `Language.fixture` returned."""
        return NOTHING

    def fixture_arguments(self, table: Node, row: Node) -> dict[str, Node]:
        """The arguments, by name, through which a parametrised fixture receives one row."""
        return {}

    def keeps_real_module(self, mock: Node) -> bool:
        """Whether the statement that mocks a module passes on some of the real module."""
        return False

    def checks_setup(self, function: str, claim: Claim) -> bool:
        """Whether a claim about the result of `function` only checks that the test's set-up worked."""
        return False

    def is_stored_snapshot(self, text: str, path: str, test: str, read: Callable[[str], str | None]) -> bool:
        """Whether a string is a stored snapshot of the test named `test` in `path`. `read` gives a file's text."""
        return False

    def discards_result(self, setup: Case) -> bool:
        """Whether set-up that runs around all the tests makes the run succeed whatever their result."""
        return False


_DEFAULTS = Idioms()


@lru_cache(maxsize=1024)
def idioms_for(path: str) -> Idioms:
    """The idioms of a file's language."""
    return part_for(path, "idioms") or _DEFAULTS


def idioms_of(node: Node) -> Idioms:
    """The idioms of the language that a node was written in."""
    return idioms_for(node.source.path)


def module_name(path: str) -> str:
    """The last part of the name by which a file is imported."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    return (posixpath.basename(folder) if stem in idioms_for(path).index_stems else "") or stem
