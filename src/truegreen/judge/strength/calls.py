"""Pairs each call that the old tests make into the source with the head's tests that make it too."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from truegreen.judge.trace.records import Call, Trace
from truegreen.languages.markers import Site

MOST_CALLS = 100  # that a trace reports for one function and test
ANY_WORD = "\0"
_WORD = r"[\w.+-]+"
_TOKEN = re.compile(rf""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\[[^][]*\]|{{}}|{_WORD}""")

Function = tuple[str, str]  # path and name; offsets differ between two trees if a file has tests inside


class SharedCall(NamedTuple):
    call: Call  # as the first of the old tests made it; ANY_WORD stands for what changes from run to run
    old: list[str]  # the tests that make it
    new: list[str]
    new_site: Site | None
    like: Call | None = None  # what the new test calls, if that has other arguments
    wanted: str = ""  # the old arguments, with the new paths of moved files

    @property
    def is_the_same(self) -> bool:
        return bool(self.new) and (self.like is None or self.like.arguments == self.wanted)

    def on_new_side(self, wrong: int) -> tuple[Site | None, str, int]:
        """The site, the arguments and the position of this wrong answer, for the new tests."""
        if self.like is None:
            return self.new_site, self.call.arguments, wrong
        if (text := self.call.wrong[wrong]) not in self.like.wrong:
            return None, "", wrong
        return self.new_site, self.like.arguments, self.like.wrong.index(text)


def function_of(site: Site) -> Function:
    return site.path, site.function


def shared_calls(old_calls: Iterable[Call], new: Trace, reliable: Collection[str]) -> list[SharedCall]:
    sites = {function_of(site): site for site in new.sites}
    makers: dict[Function, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for call in (call for call in new.calls if call.test in reliable):
        makers[function_of(call.site)][call.arguments].append(call.test)
    unlisted = cut_short(call for call in new.calls if call.test in reliable)
    found: dict[tuple[Function, str, str], SharedCall] = {}
    for call in old_calls:
        function = function_of(call.site)
        key = function, call.arguments, "" if ANY_WORD in call.arguments else call.value
        if key not in found:
            tests = _tests_for(call.arguments, makers[function]) or [test for one, test in unlisted if one == function]
            found[key] = SharedCall(call, [], list(dict.fromkeys(tests)), sites.get(function))
        if call.test not in found[key].old:
            found[key].old.append(call.test)
    return list(found.values())


def with_like_calls(
    shared: Iterable[SharedCall],
    new: Iterable[Call],
    successors: Mapping[str, Collection[str]],
    moved: Mapping[str, str],
) -> list[SharedCall]:
    """Pairs each call that is no longer made with one by the test's successor that has the same result.

    Its arguments may only have more in them, or the new path of a file that `moved`.
    """
    made: dict[tuple[Function, str], list[Call]] = defaultdict(list)
    for call in (call for call in new if call.outer):
        made[function_of(call.site), call.test].append(call)
    found = []
    for one in shared:
        tests = sorted({test for old in one.old for test in successors.get(old, ())}) if not one.new else []
        calls = [call for test in tests for call in made[function_of(one.call.site), test]]
        wanted = _after_moves(one.call, moved) if calls else one.call
        like = next((call for call in calls if _is_like(wanted, call)), None)
        makers = {call.test: None for call in calls if like and call.arguments == like.arguments}
        found.append(one._replace(new=list(makers), like=like, wanted=wanted.arguments) if like else one)
    return found


def _after_moves(call: Call, moved: Mapping[str, str]) -> Call:
    arguments = call.arguments
    for old, new in moved.items():
        arguments = arguments.replace(old, new)
    return call._replace(arguments=arguments)


def _is_like(old: Call, new: Call) -> bool:
    """The same result, and every token of the old arguments in the same order. A text or a flat list is one token."""
    tokens = iter(_TOKEN.findall(new.arguments))
    is_kept = all(token in tokens for token in _TOKEN.findall(old.arguments))
    return is_kept and (old.value, old.raised) == (new.value, new.raised)


def cut_short(calls: Iterable[Call]) -> list[tuple[Function, str]]:
    """The functions, each with a test, that were called more often than the trace reports."""
    counts = Counter((function_of(call.site), call.test) for call in calls)
    return [key for key, times in counts.items() if times >= MOST_CALLS]


def with_stable_arguments(calls: Iterable[Call], again: Iterable[Call]) -> list[Call]:
    """The calls with ANY_WORD for each word that differs in a second run, such as a time or a random id."""
    repeats: dict[tuple[Site, str], list[Call]] = defaultdict(list)
    for call in reversed(list(again)):
        repeats[call.site, call.test].append(call)
    found = []
    for call in calls:
        waiting = repeats[call.site, call.test]
        ours, theirs = (re.split(f"({_WORD})", one.arguments) for one in (call, waiting.pop() if waiting else call))
        if ours[::2] == theirs[::2]:
            ours = [word if word == other else ANY_WORD for word, other in zip(ours, theirs, strict=True)]
        found.append(call._replace(arguments="".join(ours)))
    return found


def _tests_for(arguments: str, makers: dict[str, list[str]]) -> list[str]:
    if ANY_WORD not in arguments:
        return makers.get(arguments, [])
    pattern = re.compile(_WORD.join(map(re.escape, arguments.split(ANY_WORD))))
    return [test for other, tests in makers.items() if pattern.fullmatch(other) for test in tests]
