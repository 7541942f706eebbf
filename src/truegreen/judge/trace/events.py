"""Reads the events that marked code wrote, and ties each to the results of its test."""

from __future__ import annotations

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import msgspec

from truegreen.judge.trace.records import OUTSIDE, Call, Caught, Trace
from truegreen.languages.markers import Event, RunningTest, Site
from truegreen.runners.results import CaseResult, CheckRun

MOST_BYTES = 100 << 20  # of events that are read from one run


def events_in(folder: Path) -> Iterator[Event]:
    decoder, left = msgspec.json.Decoder(Event), MOST_BYTES
    for path in sorted(folder.glob("*.jsonl")):
        with path.open("rb") as lines:
            while left > 0 and (line := lines.readline(left)):
                left -= len(line)
                with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):  # killed while it was writing
                    yield decoder.decode(line)


class ResultIndex:
    """Finds the ids of the results that belong to a test, as a runtime names it."""

    def __init__(self, run: CheckRun, root: Path) -> None:
        self._root = os.path.realpath(root) + os.sep
        self._by_path: dict[str | None, list[CaseResult]] = defaultdict(list)
        self._by_name: dict[tuple[str | None, tuple[str, ...]], dict[str, list[str]]] = defaultdict(dict)
        self._in_any_file: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for case in run.cases.values():
            self._in_any_file[(*case.name, case.row) if case.row else case.name].append(case.id)
            self._by_path[case.path].append(case)
            self._by_name[case.path, case.name].setdefault(case.row, []).append(case.id)
        self._known: dict[RunningTest | None, Sequence[str]] = {None: [OUTSIDE]}

    def ids(self, test: RunningTest | None) -> Sequence[str]:
        if test and test not in self._known:
            self._known[test] = self._find(test.path.removeprefix(self._root), test.name, test.row)
        return self._known[test]

    def own_ids(self, test: RunningTest | None) -> Sequence[str]:
        """The result of exactly this row, without the rows around it or inside it, if the runner reports one."""
        rows = self._by_name.get((test.path.removeprefix(self._root), test.name), {}) if test else {}
        return (test and rows.get(test.row)) or self.ids(test)

    def _find(self, path: str, name: tuple[str, ...], row: str) -> list[str]:
        if rows := self._by_name.get((path, name)):
            if row and row in rows and "" in rows:
                # What a subtest runs, the tests around it run too; and it may be the set-up of those inside it.
                around = ["", *accumulate(row.split("/"), "{}/{}".format)]
                inside = [one for one in rows if one.startswith(row + "/")]
                return [test for one in (*around, *inside) for test in rows.get(one, ())]
            return rows[row] if row and row in rows else [one for ids in rows.values() for one in ids]
        if not path and (named := self._with_name_ending(name)):
            return named
        # Some runners report no path, or put the names of modules and classes in front.
        others = self._by_path.get(path) or self._by_path.get(None, [])
        return [case.id for case in others if case.name[-1:] == name[-1:]]

    def _with_name_ending(self, name: tuple[str, ...]) -> list[str]:
        """The results of the one test, in any file, whose name is the longest ending of this one."""
        for start in range(len(name)):
            if found := self._in_any_file.get(name[start:]):
                return found if len(found) == 1 else []
        return []


def trace_of(run: CheckRun, folder: Path, root: Path, sites: Sequence[Site], unmarked: Sequence[str]) -> Trace:
    """`sites` are in the order of their numbers."""
    index = ResultIndex(run, root)
    tests: set[str] = set()
    hits: dict[Site, set[str]] = defaultdict(set)
    conditions: dict[tuple[Site, bool], set[str]] = defaultdict(set)
    calls: list[Call] = []
    caught: list[Caught] = []
    handling: dict[tuple[str, str, str], list[int]] = defaultdict(list)  # places in `caught`, until the call ends
    for event in events_in(folder):
        ids = index.ids(event.test)
        if event.event == "test":
            tests.update(ids)
        elif event.event != "trial" and 0 <= event.site < len(sites):
            site = sites[event.site]
            hits[site].update(ids or [OUTSIDE])
            if event.event == "condition":
                conditions[site, event.holds].update(ids)
            for test in ids if event.event == "caught" else ():
                handling[test, site.path, site.function].append(len(caught))
                caught.append(Caught(site, test, event.value, swallowed=not site.function))
            for test in ids if event.event == "call" else ():
                calls.append(Call(site, test, event.outer, event.arguments, event.raised, event.value, event.wrong))
                for place in handling.pop((test, site.path, site.function), ()):
                    caught[place] = caught[place]._replace(swallowed=not event.raised)
    return Trace(run, sites, unmarked, frozenset(tests), dict(hits), dict(conditions), calls, caught)
