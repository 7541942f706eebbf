"""Gives wrong answers to the calls that the old tests make, and sees which the old and the new tests notice."""

from __future__ import annotations

import re
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from truegreen.core.text import duration
from truegreen.judge.replay.comparison import Replay
from truegreen.judge.strength.calls import (
    Function,
    SharedCall,
    cut_short,
    function_of,
    shared_calls,
    with_like_calls,
    with_stable_arguments,
)
from truegreen.judge.strength.doubts import Doubt
from truegreen.judge.strength.evidence import MissedAnswer
from truegreen.judge.strength.witnesses import added_tests
from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import Call, Experiment
from truegreen.judge.trace.tracer import Passes, Tracer
from truegreen.runners.results import CaseResult

_FIRST_TESTS = 2  # that get a wrong answer, before it is known to matter
_WHY = "comparing what the old and the new tests notice"

_Answer = tuple[int, int]  # the position of a call, and of one of its wrong answers


class Noticed(NamedTuple):
    """What wrong answers showed about one doubt."""

    traced: bool = False  # the calls of its old tests are known
    complete: bool = False  # the new tests make each of them, and notice every wrong answer that the old ones do
    answers: int = 0  # that the new tests notice
    missed: MissedAnswer | None = None
    calls: Sequence[Call] = ()
    checked: Sequence[Call] = ()  # of functions for whose every call some wrong answer is noticed
    pinned: Sequence[Call] = ()  # of functions whose every wrong answer is noticed
    out_of_time: bool = False
    same_calls: bool = False  # the new tests make each of the old tests' calls


class Trees(NamedTuple):
    old: str  # the changed source with the base's tests
    new: str  # the same source with its own


class AnswerComparison:
    def __init__(self, tracer: Tracer, replay: Replay, trees: Trees, sources: Sequence[str], seconds: float) -> None:
        self._tracer = tracer
        self._replay = replay
        self._trees = trees
        self._marks = Marks(entries=sources)
        self._deadline = time.monotonic() + seconds
        self._calls: list[SharedCall] = []
        self._old: dict[_Answer, Passes] = defaultdict(dict)
        self._new: dict[_Answer, Passes] = defaultdict(dict)

    def compare(
        self,
        doubts: Sequence[Doubt],
        candidates: Sequence[CaseResult],
        unreliable: Collection[str],
        moved: Mapping[str, str],
    ) -> dict[Doubt, Noticed]:
        """What the `unreliable` tests alone notice counts neither as noticed nor as missed."""
        old_calls, traced = self._record(doubts, candidates, moved)
        rank = {case.id: (case.id in unreliable, n) for n, case in enumerate(candidates)}
        successors = {case.id: {new.id for new in doubt.new} for doubt in doubts for case in doubt.old}
        for shared in self._calls:
            shared.new.sort(key=lambda test: (test not in successors[shared.old[0]], rank.get(test, (True, 0))))

        def is_noticed(answer: _Answer) -> bool:
            return any(not passed and test not in unreliable for test, passed in self._new[answer].items())

        # Most wrong answers fail the test's own successor. Only for the others must the old test run.
        left = [(n, wrong) for n, shared in enumerate(self._calls) for wrong in range(len(shared.call.wrong))]
        self._try(self._new, {answer: self._calls[answer[0]].new[:_FIRST_TESTS] for answer in left})
        left = [answer for answer in left if not is_noticed(answer)]
        self._try(self._old, {answer: self._calls[answer[0]].old for answer in left})
        left = [answer for answer in left if not all(self._old[answer].values())]
        self._try(self._new, {answer: self._calls[answer[0]].new[_FIRST_TESTS:] for answer in left})
        noticed = set(filter(is_noticed, list(self._new)))
        positions: dict[str, list[int]] = defaultdict(list)
        for n, shared in enumerate(self._calls):
            for test in shared.old:
                positions[test].append(n)
        unlisted = {test for _, test in cut_short(old_calls)}
        found = {}
        for doubt in doubts:
            tests = {case.id for case in doubt.old}
            own = sorted({n for test in tests for n in positions[test]})
            result = self._result(tests, own, noticed) if own and tests <= traced else Noticed()
            found[doubt] = result._replace(checked=(), pinned=()) if tests & unlisted else result
        return found

    def _record(
        self, doubts: Sequence[Doubt], candidates: Sequence[CaseResult], moved: Mapping[str, str]
    ) -> tuple[list[Call], frozenset[str]]:
        """Finds the shared calls. Returns the old tests' calls, and the old tests that could be traced."""
        tests = {case.id: case for doubt in doubts for case in doubt.old}
        old = self._tracer.trace(self._trees.old, self._marks, tests.values(), _WHY, wrong_answers=True)
        traced = old.undisturbed(self._replay.mix).intersection(tests)
        order = {test: n for n, test in enumerate(tests)}
        calls = sorted((c for c in old.calls if c.outer and c.test in traced), key=lambda call: order[call.test])
        if not calls or not candidates:
            return [], frozenset()
        new = self._tracer.trace(self._trees.new, self._marks, candidates, _WHY, wrong_answers=True)
        reliable = {test for test in new.undisturbed(self._replay.head) if new.run.outcome(test) == "passed"}
        self._calls = shared_calls(calls, new, reliable)
        if alone := {test for shared in self._calls if not shared.new for test in shared.old}:
            again = self._tracer.trace(self._trees.old, self._marks, [tests[test] for test in sorted(alone)], _WHY)
            self._calls = shared_calls(with_stable_arguments(calls, again.calls), new, reliable)
            added = added_tests(self._replay)
            successors = {old.id: reliable & {c.id for c in one.new or added} for one in doubts for old in one.old}
            self._calls = with_like_calls(self._calls, new.calls, successors, moved)
        disturbed = {case.id for doubt in doubts for case in doubt.old if any(c.id not in reliable for c in doubt.new)}
        return calls, traced - disturbed

    def _try(self, results: dict[_Answer, Passes], wanted: Mapping[_Answer, Sequence[str]]) -> None:
        is_old, seconds = results is self._old, self._deadline - time.monotonic()
        cases = (self._replay.mix if is_old else self._replay.head).cases
        experiments = {}
        for (n, wrong), tests in wanted.items():
            one = self._calls[n]
            site, arguments, at = (one.call.site, one.call.arguments, wrong) if is_old else one.on_new_side(wrong)
            if tests and site:
                experiments[n, wrong] = Experiment([cases[test] for test in tests], site, None, arguments, at)
        if experiments and seconds > 0:
            tree, every = self._trees.old if is_old else self._trees.new, list(experiments.values())
            why = f"{_WHY}, for at most {duration(round(seconds))}" if seconds > 60 else _WHY
            found = self._tracer.experiments(tree, self._marks, every, why, seconds=seconds, most_starts=len(every))
            for answer, passes in zip(experiments, found, strict=True):
                results[answer] |= passes

    def _result(self, tests: set[str], positions: list[int], noticed: set[_Answer]) -> Noticed:
        missed: list[MissedAnswer] = []
        complete, answers = True, 0
        unchecked, loose = set[Function](), set[Function]()
        for n in positions:
            shared = self._calls[n]
            own = tests.intersection(shared.old)
            for wrong, text in enumerate(shared.call.wrong):
                old, new = self._old[n, wrong], self._new[n, wrong]
                if (n, wrong) not in noticed and not all(old.get(test) for test in own):
                    complete = False
                    failed = sorted(test for test in own if old.get(test) is False)
                    if failed and all(new.get(test) for test in shared.new):
                        missed.append(
                            MissedAnswer(self._replay.mix.cases[failed[0]], shared.call, text, bool(shared.new))
                        )
            kills = sum((n, wrong) in noticed for wrong in range(len(shared.call.wrong)))
            complete, answers = complete and bool(shared.new), answers + kills
            unchecked |= set() if kills else {function_of(shared.call.site)}
            loose |= set() if 0 < kills == len(shared.call.wrong) else {function_of(shared.call.site)}
        calls = [self._calls[n].call for n in positions]
        checked, pinned = ([c for c in calls if function_of(c.site) not in others] for others in (unchecked, loose))
        clearest = min(missed, key=lambda one: (not one.still_made, not re.match(r"[-\d]", one.wrong)), default=None)
        is_late, same_calls = time.monotonic() > self._deadline, all(self._calls[n].is_the_same for n in positions)
        return Noticed(True, complete, answers, clearest, calls, checked, pinned, is_late, same_calls)
