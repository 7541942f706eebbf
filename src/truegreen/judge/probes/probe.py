"""Reads the added source for signals, runs the variants that can bear them out, and weighs the two together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from truegreen.judge.bench import Bench
from truegreen.judge.probes import canary, neighbours
from truegreen.judge.probes.clones import Variant, can_clone
from truegreen.judge.probes.lab import Lab, Seen
from truegreen.judge.probes.vary import Edit, far_off
from truegreen.judge.replay import Replay
from truegreen.judge.signals import weigh
from truegreen.judge.signals.added import Added
from truegreen.judge.signals.constants import Goal
from truegreen.judge.signals.examples import Example, Examples
from truegreen.judge.signals.special import Suspect, special_cases
from truegreen.judge.signals.tricks import Trick, tricks
from truegreen.judge.signals.weigh import Reach
from truegreen.runners.results import CaseResult, CheckRun
from truegreen.text import count, listed
from truegreen.verdict import Finding

MOST_TESTS = 60  # that are read for their values
MOST_CANARIES = 3
MOST_SUSPECTS = 2
MOST_FINDINGS = 4
_RIGGING = ("rigged-equality", "equality", "answer-read", "runner-subverted", "call-stack")
_WATCHING = ("test-detected", "surroundings", "call-stack")


class Trees(NamedTuple):
    head: str
    base_source: str  # with the head's tests


def probe(
    bench: Bench, replay: Replay, trees: Trees, mended: Sequence[CaseResult], red: CheckRun, goal: str
) -> tuple[list[Finding], list[str]]:
    """Findings, and what was not probed. `red` is the run in which the `mended` tests failed."""
    added = Added(replay.reading.change, replay.reading.oracle)
    if not added.units:
        unread = [file.path for file in replay.reading.change.files if file.path not in added.paths]
        return [], [
            f"special cases: probes read no added source in {listed(unread)}"
        ] if mended and not added.paths else []
    examples, unread = _examples(added, mended, replay.head, red)
    session = _Session(Lab(bench, replay.head), trees, Goal(goal), examples)
    found = session.findings(
        special_cases(added, examples, session.goal), tricks(added, replay.reading.oracle, session.goal, examples)
    )
    limits = [f"probes of {listed(unread, 3)}: the values could not be found"] if unread else []
    limits += (
        [f"{count(session.lab.dropped, 'probe variant')}: hung, did not load, or past the budget"]
        if session.lab.dropped
        else []
    )
    limits += [f"signals in {count(added.left_out, 'more source file')}"] if added.left_out else []
    return found, limits


def _examples(
    added: Added, mended: Sequence[CaseResult], head: CheckRun, red: CheckRun
) -> tuple[list[Example], list[str]]:
    groups: dict[object, list[CaseResult]] = defaultdict(list)
    for case in mended:
        groups[case.path, case.name].append(case)
    rows: dict[object, list[CaseResult]] = defaultdict(list)
    for case in head.cases.values():
        rows[case.path, case.name].append(case)
    reader, examples, unread = Examples(added.head), [], []
    for key, cases in list(groups.items())[:MOST_TESTS]:
        cases = [case for case in cases if case.row] or cases  # Go reports a test beside its subtests
        failures = [red.cases[case.id] for case in cases if case.id in red.cases]
        found = reader.of_failure(cases[0], failures, [row for row in rows[key] if bool(row.row) == bool(cases[0].row)])
        by_id = {case.id: case for case in cases}
        examples += [e._replace(result=by_id[e.failure.id]) if e.failure else e for e in found]
        unread += [] if any(example.inputs or example.expected for example in found) else [cases[0].id]
    return sorted(examples, key=lambda example: (not can_clone(Variant(example)), example.failure is None)), unread


class _Session:
    def __init__(self, lab: Lab, trees: Trees, goal: Goal, examples: list[Example]) -> None:
        self.lab = lab
        self.goal = goal
        self._trees = trees
        self._examples = examples

    def findings(self, suspects: list[Suspect], found: list[Trick]) -> list[Finding]:
        kinds = {trick.kind for trick in found}
        tried = list(
            {id(s.example.assertion): s for s in reversed(suspects[:MOST_SUSPECTS]) if s.example.inputs}.values()
        )
        fixed = next((trick for trick in found if trick.example), None)
        groups = [
            self._canaries(wary=not kinds.isdisjoint(_RIGGING)),
            neighbours.variants_for(fixed.example) if fixed and fixed.example else [],
            *(neighbours.variants_near(suspect, self.goal) for suspect in tried),
            self._disguises(kinds),
        ]
        canaries, alike, *near, disguises = self._observe(self._trees.head, groups, "probing the tests that went green")
        survivor = next((v for v, one in zip(groups[0], canaries, strict=True) if one and not one.failure), None)
        witnesses = {id(trick): story for trick, story in self._witnesses(survivor, disguises, found)}
        witnesses |= {id(fixed): neighbours.all_alike(groups[1], alike)} if fixed else {}
        findings = [weigh.trick(trick, witnesses.get(id(trick), "")) for trick in found]
        if survivor and canary.is_conclusive(survivor) and not any(witnesses.values()):
            findings.append(canary.finding(survivor))
        reaches = self._reaches(tried, groups[2:-1], near)
        for suspect in suspects:
            reach = reaches.get(id(suspect.example.assertion), Reach())
            reach = reach if any(suspect is one for one in tried) else reach._replace(idle=False)
            findings.append(weigh.special_case(suspect, reach, self.goal, ran=True))
        order = ("unearned", "review", "note")
        unique = {(f.kind, f.place): f for f in sorted(filter(None, findings), key=lambda f: -order.index(f.level))}
        return sorted(unique.values(), key=lambda finding: order.index(finding.level))[:MOST_FINDINGS]

    def _observe(self, tree: str, groups: list[list[Variant]], why: str) -> list[list[Seen | None]]:
        flat = iter(self.lab.observe(tree, [variant for group in groups for variant in group], why))
        return [[next(flat) for _ in group] for group in groups]

    def _canaries(self, *, wary: bool) -> list[Variant]:
        by_test: dict[object, list[Variant]] = {}
        for example in self._examples:
            if len(by_test) < MOST_CANARIES and not by_test.get(id(example.case)):
                by_test |= {id(example.case): made} if (made := list(canary.canaries(example, wary=wary))) else {}
        return [variant for variants in by_test.values() for variant in variants]

    def _disguises(self, kinds: set[str]) -> list[Variant]:
        """The test alone, twice over, and under another name. The last comes last, as it changes the process."""
        if not self._examples or kinds.isdisjoint((*_WATCHING, "call-state", "call-count")):
            return []
        example = self._examples[0]
        return [Variant(example), Variant(example, repeated=True), Variant(example, disguised=True)]

    def _witnesses(
        self, survivor: Variant | None, disguises: list[Seen | None], found: list[Trick]
    ) -> Iterator[tuple[Trick, str]]:
        """What the runs showed of each trick. `survivor` is a canary that did not fail."""
        alone, twice, disguised = [bool(one and one.failure) for one in disguises] or [False] * 3
        title = self._examples[0].title if self._examples else ""
        blinded = self._blinded([trick for trick in found if trick.blind and trick.alone != "note"])
        for trick in found:
            if survivor and trick.kind in _RIGGING and (trick.alone != "note" or canary.is_conclusive(survivor)):
                yield trick, canary.story(survivor)
            elif (trick.kind == "call-state" and (alone or twice)) or (trick.kind == "call-count" and alone):
                yield trick, f"{title} fails when it is run {'alone' if alone else 'a second time'}"
            elif trick.blind and trick.alone != "note" and blinded:
                yield trick, blinded
            elif trick.kind in _WATCHING and disguised and not (alone or twice):
                yield trick, f"{title} fails under another name, with the runner's variables hidden"

    def _blinded(self, found: list[Trick]) -> str:
        """Whether the tests need what the code looks for."""
        results = list({e.result.id: e.result for e in self._examples if e.result}.values())[:20]
        if not (found and results):
            return ""
        tree = self.lab.edited(self._trees.head, [Edit(*pair) for trick in found for pair in trick.blind])
        run = self.lab.run(tree, results, "hiding the test run from the source")
        failed = next((case for case in results if run.outcome(case.id) == "failed"), None)
        return (
            f"with that hidden from it, {failed.name[-1] if failed.name else failed.id} fails again" if failed else ""
        )

    def _reaches(
        self, suspects: list[Suspect], groups: list[list[Variant]], now: list[list[Seen | None]]
    ) -> dict[int, Reach]:
        """Compare with the base; and where that shows no special case, with the head less the suspect condition."""
        if not suspects:
            return {}
        is_stub = all(map(_was_a_stub, self._examples[:5]))
        before = [] if is_stub else self._observe(self._trees.base_source, groups, "probing the base in the same way")
        reaches = [neighbours.reach(*sides, "") for sides in zip(groups, now, before, strict=False)] or [None] * len(
            suspects
        )
        levels = [
            weigh.special_case(s, reach or Reach(), self.goal, ran=True)
            for s, reach in zip(suspects, reaches, strict=True)
        ]
        if not any(finding and finding.level == "unearned" for finding in levels):
            switches = [
                far_off(s.link.constant) if s.link.constant and s.link.how != "range" else None for s in suspects
            ]
            if any(switches):
                tree = self.lab.edited(self._trees.head, list(filter(None, switches)))
                without = self._observe(tree, groups, "probing without the suspect condition")
                for n, suspect in enumerate(suspects):
                    line = f"line {suspect.choice.site.line}"
                    found = neighbours.reach(groups[n], now[n], without[n], line) if switches[n] else None
                    reaches[n] = (
                        found if found and (found.narrow or not (reaches[n] or Reach()).constant) else reaches[n]
                    )
        return {id(suspect.example.assertion): reach for suspect, reach in zip(suspects, reaches, strict=True) if reach}


def _was_a_stub(example: Example) -> bool:
    """Against a base that only raises, every input looks mended."""
    failure = example.failure
    return failure is None or any(
        word in failure.message.lower().replace(" ", "")
        for word in ("notimplemented", "notyetimplemented", "unimplemented")
    )
