"""What the trace needs from a language: the object `MARKERS` in `languages/X/markers.py`.

It writes markers into a private copy of the source. They call a small runtime, which needs nothing installed in the
project. The runtime reads `plan.json` (a `Plan`) from the request's folder, and appends one `Event` on each line to a
file `*.jsonl` there, one file for each process. A run of marked code never decides a verdict, and a test that behaves
differently in it is treated as not traced. So a language may leave out any site that it cannot mark safely.

A value is written as text that is the same in every run and every copy: no addresses, sets in order, an object as its
type and fields. Past 300 characters it is cut, and ends with a digest of the whole. Writing it must not consume an
iterator, or call the project's own code where that can be avoided.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from truegreen.core.change import Files
from truegreen.languages import part_for
from truegreen.languages.base import Case
from truegreen.languages.tree import Source

SiteKind = Literal["function", "statement", "condition", "handler", "definition"]


class Site(NamedTuple):
    """A place in the source that has a marker.

    | kind | is | reports |
    | --- | --- | --- |
    | function | a named function or method | `call` |
    | statement | a simple statement but an import, or the head of a loop | `hit` |
    | condition | the test of a branch or loop, and each operand of its and, or, not | `condition` |
    | handler | a block that handles an error, with its head | `caught` |
    | definition | what the compiler evaluates, such as a constant, or a function that can have no marker | nothing |
    """

    kind: SiteKind
    path: str
    start: int  # offsets in the file's text
    end: int
    line: int
    end_line: int
    function: str  # its own name, or that of the function around it: "Cart.total". Empty for code that runs on loading


class MarkRequest(NamedTuple):
    """The files of one language to mark. A file with tests inside may be in both `sources` and `tests`."""

    files: Files
    sources: Sequence[Source]
    tests: Sequence[str]  # the test files that will run, for a language that must mark where each test starts
    cases_in: Callable[[str], Sequence[Case]]
    folder: Path  # outside the copy, and writable; the runtime's own files may go here
    # The number to report a site by, or None if it is to have no marker. Ask once for every site that could be marked.
    number: Callable[[Site], int | None]
    gives_answers: bool = True  # if not, code that only serves wrong answers may be left out


class Marked(NamedTuple):
    texts: Mapping[str, str]  # the new text of each marked file, and of any file that is added to the copy
    env: Mapping[str, str] = {}  # for the check


class Markers(Protocol):
    """It has the attribute `alters_arguments` if its wrong answers cover what a call changes in its arguments."""

    alters: bool  # the runtime carries out an `Alteration`

    def mark(self, request: MarkRequest) -> Marked:
        """A source file that is left out of the result counts as not traced. Lines of test files must not move."""


class RunningTest(Struct, frozen=True):
    path: str  # from the repository's root, or absolute; if empty, `name` may have modules in front
    name: tuple[str, ...]  # as the runner reports it, or else as in `Case.name`
    row: str = ""  # empty if it is not known, and then it stands for every row


class Alteration(Struct, frozen=True):
    """One change to what the marked code does, while these tests run. Number 0 changes nothing, as a control."""

    number: int
    tests: tuple[RunningTest, ...]
    site: int = -1
    force: bool | None = None  # a condition is still evaluated, and then has this value
    # A NUL character in `arguments` stands for any one word or number.
    arguments: str = ""  # the calls of a function that have these arguments ...
    answer: int = -1  # ... give the wrong answer at this position in the call's `wrong`


class Plan(Struct, frozen=True):
    # Functions whose calls are reported, and altered, only if no other marked function is running.
    outer_only: tuple[int, ...] = ()
    list_wrong_answers: bool = False
    always: Alteration | None = None  # in force from the start of each process, whichever test runs
    # A runtime that can repeat tests runs each of these in turn, and reports a `trial` for each test. It must keep
    # them from affecting each other as far as it can. One that cannot ignores them, and is then given `always`.
    trials: tuple[Alteration, ...] = ()
    trial_seconds: float = 0.0  # a trial that takes longer has failed
    seconds: float = 0.0  # no trial starts after this long


class Event(Struct, frozen=True):
    """`test` says that a test starts. The same event need not be repeated within one test.

    At most 100 calls are reported for each function and test. Only `trial` is reported while an alteration is in force.
    """

    event: Literal["test", "hit", "condition", "call", "caught", "trial"]
    test: RunningTest | None = None  # None outside any test, as when a module is loaded
    site: int = -1  # for a trial, the alteration's number
    holds: bool = False  # a condition's value; for a trial, whether the test passed
    outer: bool = False  # no other marked function was running when the call began
    arguments: str = ""
    raised: bool = False  # the call ended in an exception, a panic or a returned error
    value: str = ""  # what the call returned; or the error that it raised or that was caught, as "Type: message"
    wrong: tuple[str, ...] = ()  # each wrong answer that the call could give instead, for a message


def markers_for(path: str) -> Markers | None:
    found: Markers | None = part_for(path, "markers")
    return found


Wrap = tuple[int, int, str, str]  # a range, and the text to put before and after it


def with_insertions(text: str, wraps: Iterable[Wrap]) -> str:
    """`text` with a string before and after each range. Ranges may nest; of two equal ones, the first is outside."""
    insertions = []
    for order, (start, end, before, after) in enumerate(wraps):
        insertions += [(start, 1, -end, order, before), (end, 0 if end > start else 2, -start, -order, after)]
    pieces, done = [], 0
    for offset, *_, insertion in sorted(insertions):
        pieces += [text[done:offset], insertion]
        done = offset
    return "".join(pieces) + text[done:]
