"""The ways in which a language's code can make a compiler, type checker or linter accept it unchanged.

A language's `silencing.py` defines `SILENCING`. It is imported only when such a step was red on the base.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, Protocol

from truegreen.languages.lowering import span

if TYPE_CHECKING:
    from ast_grep_py import SgNode

    from truegreen.languages.tree import Node, Source


class Replacement(NamedTuple):
    start: int
    end: int
    text: str = ""


class Silencer(NamedTuple):
    """Code that asserts what the checker cannot prove, such as a cast. A conversion or a test of a value is not one."""

    what: str  # for a message: "a cast"
    start: int
    end: int
    undo: tuple[Replacement, ...]  # takes it out, so that the checker sees the code as it is; empty if nothing can
    is_type: bool = False  # a type that accepts anything; better than `undo` is to put back the type that stood there
    common: bool = False  # honest code often needs it, so that it is not enough to stand on a rejected line
    trailer: str = ""  # added to the file with `undo`, so that a linter does not first complain of an unused import


class Silencing(Protocol):
    """Subclass this for the defaults. Each `str` is a regular expression, and an empty one matches nothing."""

    suppressions: str = ""  # what switches a checker off, at the start of a comment
    debug_calls: str = ""  # the start of a statement that only helps to debug, and that a linter may ask to remove
    stub_calls: str = ""  # a whole call that stands in for a function's body, or gives an empty value

    def silencers(self, source: Source) -> Iterable[Silencer]:
        return ()

    def is_checked(self, func: Node) -> bool:
        """False if type checkers usually skip this function, because of how it is declared."""
        return True


def find(source: Source, grammar: str, *kinds: str) -> list[SgNode]:
    from ast_grep_py import SgRoot

    return SgRoot(source.text, grammar).root().find_all(any=[{"kind": kind} for kind in kinds])


def around(what: str, node: SgNode, operand: SgNode) -> Silencer:
    """A silencer that is taken out by leaving only its operand."""
    (start, end), (first, last) = span(node), span(operand)
    cuts = Replacement(start, first), Replacement(last, end)
    return Silencer(what, start, end, tuple(cut for cut in cuts if cut.start < cut.end))


def replaced(what: str, node: SgNode, text: str = "") -> Silencer:
    return Silencer(what, *span(node), (Replacement(*span(node), text),))


def loose_type(node: SgNode, strict: str = "") -> Silencer:
    """A type that accepts anything. `strict` is the type that holds anything and allows nothing, if that differs."""
    undo = (Replacement(*span(node), strict),) if strict else ()
    return Silencer(f"the type `{node.text()}`", *span(node), undo, is_type=True)
