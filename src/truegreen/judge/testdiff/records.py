"""The results of comparing two suites."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from truegreen.judge.observations import Observation

if TYPE_CHECKING:
    from truegreen.judge.testdiff.evaluation import Assertion, Evaluation

State = Literal["kept", "unclear", "respecified", "weakened", "skipped", "removed"]


class CaseRef(NamedTuple):
    path: str
    name: tuple[str, ...]  # as written, outermost first; empty for an example in a module's own documentation
    line: int
    end_line: int


class CaseEdit(NamedTuple):
    """The change to a test of the base. Only "kept" means that it is as strong as before."""

    old: CaseRef
    new: tuple[CaseRef, ...]
    state: State
    observations: tuple[Observation, ...]
    lost: tuple[Assertion, ...] = ()  # the old assertions that no new one was shown to imply


class SuiteDiff(NamedTuple):
    edits: list[CaseEdit]
    added: list[CaseRef]
    observations: list[Observation]  # those that belong to no single test
    not_checked: list[str]
    unread: frozenset[str] = frozenset()  # the test files that could not be read in full
    before: Mapping[CaseRef, Evaluation] = {}  # of the tests that the change affects
    after: Mapping[CaseRef, Evaluation] = {}
    mocking: frozenset[CaseRef] = frozenset()  # the head's tests that replace code of the project which none did before
