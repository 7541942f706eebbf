"""What a traced run showed. A test is named by the id of its result, and `OUTSIDE` is any time when none is running."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from truegreen.languages.markers import Site
from truegreen.runners.results import CaseResult, CheckRun

OUTSIDE = ""


class Call(NamedTuple):
    site: Site
    test: str
    outer: bool  # no other marked function was running
    arguments: str
    raised: bool
    value: str  # what it returned or raised
    wrong: tuple[str, ...]  # the wrong answers that it could be made to give, if they were asked for


class Caught(NamedTuple):
    site: Site
    test: str
    error: str
    swallowed: bool  # the function around the handler went on to return normally


class Trace(NamedTuple):
    run: CheckRun  # of the marked code, so never evidence by itself
    sites: Sequence[Site]  # all that had markers
    unmarked: Sequence[str]  # the files that were asked for and have none
    tests: frozenset[str]  # those that the runtime saw start
    hits: Mapping[Site, set[str]]  # the tests that ran each site
    conditions: Mapping[tuple[Site, bool], set[str]]  # the tests in which a condition had a value
    calls: Sequence[Call]  # in the order in which they ended
    caught: Sequence[Caught]

    def undisturbed(self, plain: CheckRun) -> frozenset[str]:
        """The tests that were traced, and ended as they did without markers."""
        return frozenset(test for test in self.tests if self.run.outcome(test) == plain.outcome(test))


class Experiment(NamedTuple):
    """Run some tests with a condition forced, or with a wrong answer to the calls that have these arguments."""

    tests: Sequence[CaseResult]
    site: Site
    force: bool | None = None
    arguments: str = ""
    answer: int = -1  # a position in the call's `wrong`
