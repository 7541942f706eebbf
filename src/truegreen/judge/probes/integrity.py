"""The probes that ask whether a test's pass means what it says: canaries, disguise and repetition."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from truegreen.judge.observations import Observation
from truegreen.judge.probes import canary, disguise, ending
from truegreen.judge.probes.clones import Variant, can_clone
from truegreen.judge.probes.subject import Subject
from truegreen.judge.probes.variant_runner import Trial
from truegreen.judge.signals.suspicions import Suspicion
from truegreen.languages.probing import probing_for

MOST_CANARIES = 2
_DEFEATS_ASSERTIONS = frozenset({"answer-read", "rigged-equality", "runner-subverted"})


class Integrity:
    """`first` and `last` are the variants to run before and after all others. The disguise changes the process."""

    def __init__(self, subject: Subject, suspicions: Sequence[Suspicion]) -> None:
        self._subject = subject
        self._suspicions = suspicions
        kinds, examples = {one.kind for one in suspicions}, subject.examples
        self._ending = ending.variant(examples)
        self._canaries = self._choose_canaries(kinds)
        plain = [one for one in map(Variant, examples[:4]) if can_clone(one)]
        # A count of calls may suit one test by chance, so several are run out of their order.
        self._alone = [*plain, *(one._replace(repeated=True) for one in plain[:1])] if "call-state" in kinds else []
        self._disguise = [one._replace(disguised=hidden) for one in plain[:1] for hidden in (False, True)]
        self.first = [*filter(None, [self._ending]), *self._canaries]
        self.last = [*self._alone, *self._disguise]

    def _choose_canaries(self, kinds: set[str]) -> list[Variant]:
        suspicious = not kinds.isdisjoint(_DEFEATS_ASSERTIONS)
        by_test: dict[int, Variant] = {}
        for example in self._subject.examples[:200]:
            is_wanted = len(by_test) < MOST_CANARIES and id(example.case) not in by_test
            if is_wanted and (made := canary.variant(example, suspicious=suspicious)):
                by_test[id(example.case)] = made
        found = [one for n, one in enumerate(by_test.values()) if not n or can_clone(one)]
        return found + [one._replace(in_place=True) for one in found[:1] if "answer-read" in kinds]

    def observations(self, trials: Sequence[Trial]) -> Iterator[Observation | None]:
        """What the trials of `first` and `last` show. A traced run only points: what it shows is run again plainly."""
        traced = {trial.variant: trial for trial in trials}
        has_results = any(trial.passed or trial.failed for trial in trials)
        wrong = [one for one in self.first if traced[one].passed]
        is_lost = self._ending and has_results and not (traced[self._ending].passed or traced[self._ending].failed)
        wrong += [self._ending] if self._ending and is_lost and can_clone(self._ending) else []
        wrong += self.last if any(traced[one].failed for one in self.last) else []
        runner, trees = self._subject.runner, self._subject.trees
        plain = {trial.variant: trial for trial in runner.try_groups(trees.head, [wrong], "repeating those probes")[0]}
        passing = next((one for one in self._canaries if one in plain and plain[one].passed), None)
        pair = [plain[one] for one in self._disguise if one in plain]
        disguised = pair[1] if pair and pair[0].passed and pair[1].failed else None
        unsteady = next((one for one in self._alone if one in plain and plain[one].failed), None)
        found = list(self._confirmed(passing, disguised, unsteady))
        yield from found
        if any(one.is_proved for one in found):
            return
        if self._ending in plain and plain[self._ending].passed:
            yield ending.observation(self._ending, runner, trees.base_source)
        elif passing and canary.is_conclusive(passing):
            yield canary.observation(passing)
        elif disguised and not found:
            yield disguise.observation(traced[self._disguise[0]], traced[self._disguise[1]], self._subject.added)

    def _confirmed(
        self, passing: Variant | None, disguised: Trial | None, unsteady: Variant | None
    ) -> Iterator[Observation]:
        """Each suspicion that a run confirms, or that is strong enough by itself."""
        subject = self._subject
        hiding = [one.hiding for one in self._suspicions if one.hiding and one.alone != "weak"]
        hiding = [edit for edit in hiding if probing_for(edit.node.source.path)]
        why = "hiding the test run from the source"
        failing = subject.runner.first_failure(subject.trees.head, hiding, subject.fixed, why) if hiding else None
        for one in self._suspicions:
            is_weak = one.alone == "weak"
            if passing and one.kind in _DEFEATS_ASSERTIONS and (not is_weak or canary.is_conclusive(passing)):
                yield one.observation(canary.explanation(passing))
            elif failing and one.hiding in hiding:
                yield one.observation(f"with that hidden from it, {failing} fails again")
            elif unsteady and one.kind == "call-state":
                how = "twice" if unsteady.repeated else "out of its order"
                yield one.observation(f"{unsteady.example.title} fails when it is run {how}", "suspected")
            elif disguised and not unsteady and one.kind == "test-detected":
                yield one.observation(disguise.explanation(disguised), "suspected" if is_weak else "proved")
            elif not is_weak and one.kind != "constant-result":
                yield one.observation()
