"""Decides from the neighbours whether a change is made for the tested inputs alone.

The head's run points: a jump in the results, a condition that holds for the tested input only, or a constant from the
test. Only then is the head compared with the base, and with itself with that condition or constant switched off.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from truegreen.judge.levels import Basis
from truegreen.judge.observations import Observation
from truegreen.judge.probes import neighbours
from truegreen.judge.probes.clones import Variant, can_clone
from truegreen.judge.probes.neighbours import Axis, Effect, Pair, is_outside, quantity
from truegreen.judge.probes.subject import Subject
from truegreen.judge.probes.variant_runner import Trial
from truegreen.judge.probes.vary import far_off, tokens_in
from truegreen.judge.signals.copies import Copy, has_answer
from truegreen.judge.signals.examples import Example, scalars, value_of
from truegreen.judge.signals.report import observation_at
from truegreen.judge.signals.suspicions import Suspicion
from truegreen.judge.signals.values import SMALL, digits, is_trivial, tokens
from truegreen.judge.trace.marks import Marks
from truegreen.languages.edits import Edit, span
from truegreen.languages.markers import Site
from truegreen.languages.probing import probing_for
from truegreen.languages.tree import Node, walk

MOST_COPIES = 2
MOST_NEIGHBOURS = 8  # besides those for copied constants


class _Suspect(NamedTuple):
    """A place in the added source that may single out the value of an axis."""

    node: Node
    words: str  # completes "line 3 ..."
    off: Edit | None  # keeps it from doing so
    if_narrow: Basis  # its basis if it changes no neighbour's result
    if_needed: Basis | None = None  # and if the test needs it, but the neighbours say nothing


class SpecialCases:
    def __init__(self, subject: Subject, copies: Sequence[Copy], suspicions: Sequence[Suspicion]) -> None:
        self._subject = subject
        self._written = {constant.node.value for constant in subject.constants}
        self._constant_result = next((one for one in suspicions if one.kind == "constant-result"), None)
        unknown = (one for one in copies[:8] if one.kind == "data" or not subject.known.project_has(one.piece))
        self._copies = list({id(one.example if one.input else one): one for one in reversed(list(unknown))}.values())[
            ::-1
        ][:MOST_COPIES]
        self.axes = list(map(self._axis_of, self._copies))
        echoes = ((one, given) for one in subject.examples[:50] for given, _ in self._echoed(one))
        self.axes += [neighbours.axis(one, given, given.value) for one, given in islice(echoes, 1)]
        self.axes += list(self._usual_axes())

    def _axis_of(self, copy: Copy) -> Axis:
        own = [token.casefold() for token in tokens(copy.piece)] if copy.kind == "part" else tokens_in(copy.input)
        token = max(self._subject.known.other_tokens(" ".join(own)) or own, key=len, default="")
        if not copy.input:
            return Axis("", [Variant(copy.example._replace(result=None))])
        found = neighbours.axis(copy.example, copy.input, token)
        return found if copy.example.result else found._replace(variants=found.variants[:1])

    def _usual_axes(self) -> Iterator[Axis]:
        """The axes of the fixed test that makes the rarest added condition true."""
        trace, left = self._subject.trees.trace, MOST_NEIGHBOURS
        rarity: dict[str, int] = {}
        for (_, holds), tests in trace.conditions.items() if trace else ():
            rarity |= {test: min(len(tests), rarity.get(test, len(tests))) for test in tests if holds}
        examples = [one for one in self._subject.examples if one.inputs and one.result]
        failed = [one for one in examples if one.failure] or examples
        example = min(failed, key=lambda one: rarity.get(one.result.id if one.result else "", 10**9), default=None)
        for axis in neighbours.axes(example) if example else ():
            is_new = not any(one.example is example and one.value == axis.value for one in self.axes)
            if is_new and 1 < len(axis.variants) <= left + 1 and all(map(can_clone, axis.variants)):
                left -= len(axis.variants) - 1
                yield axis
            if left < 2:
                return

    def observations(self, head: Sequence[list[Trial]]) -> Iterator[Observation]:
        """`head` has the trials of each axis. Stop at the first observation that counts, as each may need a run."""
        yield from self._ignored_input(head)
        yield from filter(None, map(self._fixed_echo, self.axes, head))
        copies = [*self._copies, *[None] * len(self.axes)]
        suspects = [
            self._copied(copy) if copy else self._narrow(trials) for copy, trials in zip(copies, head, strict=False)
        ]
        pointed = [n for n, one in enumerate(suspects) if one or self._may_be_fitted(self.axes[n], head[n])]
        traced = [n for n in pointed if head[n][0].calls]
        on_base = self._run(self._subject.trees.base_source, traced, head, "probing the base in the same way")
        for n in traced:
            yield from self._against_base(self.axes[n], head[n], on_base[n], suspects[n])
        for n in pointed:
            if (suspect := suspects[n]) and suspect.if_narrow != "weak":
                yield from self._switched_off(n, suspect, head)

    def _run(self, tree: str, chosen: list[int], head: Sequence[list[Trial]], why: str) -> dict[int, list[Trial]]:
        functions = {(call.site.path, call.site.function) for n in chosen for call in head[n][0].calls}
        groups = [self.axes[n].variants[: None if functions else 1] for n in chosen]
        trials = self._subject.runner.try_groups(tree, groups, why, Marks(functions=functions) if functions else None)
        return dict(zip(chosen, trials, strict=True))

    def _copied(self, copy: Copy) -> _Suspect:
        known, off = self._subject.known, far_off(copy.node, copy.piece)
        is_sure = copy.kind == "data" and not known.goal.mentions(value_of(copy.node.like(copy.node.kind, copy.piece)))
        needed: Basis = "proved" if is_sure and copy.has_answer and known.goal else "suspected"
        return _Suspect(copy.node, copy.words, off, "proved" if is_sure else "suspected", needed)

    def _narrow(self, trials: list[Trial]) -> _Suspect | None:
        """An added condition that holds for the tested input alone. It counts if it has a constant like a digest."""
        found = []
        for site, holds in neighbours.narrow_conditions(trials):
            node, constants = self._condition(site)
            unknown = [
                one for one in constants if not (is_trivial(value_of(one)) or self._subject.known.has(value_of(one)))
            ]
            if unknown and (probing := probing_for(site.path)):
                is_odd = (
                    len(constants) <= 12
                    and any(map(_is_odd, unknown))
                    and _has_telling_answer(trials[0].variant.example)
                )
                words = f"has a condition that holds for the input of {trials[0].variant.example.title} alone"
                off = Edit(node, probing.forced(node.text, not holds))
                found.append(_Suspect(node, words, off, "suspected" if is_odd else "weak"))
        return min(found, key=lambda one: one.if_narrow == "weak", default=None)

    def _condition(self, site: Site) -> tuple[Node, list[Node]]:
        """A condition's node, and the constants in it or behind its names."""
        added = self._subject.added
        for unit in added.units:
            if unit.node.source.path == site.path and unit.node.start <= site.start < unit.node.end:
                inside = (node for node in walk(unit.node) if site.start <= node.start < node.end <= site.end)
                constants = scalars(*(added.resolve(node, unit) for node in [*inside][:1]))
                new = [one for one in constants if one.kind in ("num", "str")]
                return span(unit.node.source, site.start, site.end), new
        return span(added.head.source(site.path).source, site.start, site.end), []

    def _may_be_fitted(self, axis: Axis, trials: list[Trial]) -> bool:
        if isinstance(axis.value, str) or not trials[0].passed:
            return False
        return (abs(axis.value) > SMALL and neighbours.has_jump(trials)) or bool(self._same_answer(axis, trials))

    def _same_answer(self, axis: Axis, trials: list[Trial]) -> list[Trial]:
        """The neighbours that get the tested answer, if most do and the change writes that number out unasked."""
        example, passing = axis.example, [trial for trial in trials[1:] if trial.passed]
        wanted = [value_of(node) for node in example.expected if node.kind == "num"]
        is_unasked = any(not isinstance(v, str) and abs(v) > SMALL and not self._subject.known.has(v) for v in wanted)
        return passing if is_unasked and has_answer(example, self._written) and len(passing) >= 3 else []

    def _echoed(self, example: Example) -> Iterator[tuple[Node, Node]]:
        """Each input number that the test expects back, with an added constant of that value that nothing explains."""
        given = {node.value: node for node in example.inputs[:50] if node.value.isdecimal()}
        wanted = {node.value for node in example.expected[:50] if node is not given.get(node.value)} & given.keys()
        for node in (one.node for one in self._subject.constants if one.node.value in wanted):
            if not (is_trivial(value_of(node)) or self._subject.known.has(value_of(node))):
                yield given[node.value], node

    def _fixed_echo(self, axis: Axis, trials: list[Trial]) -> Observation | None:
        """Report such a constant if the test needs it, and still passes with other numbers fed in."""
        subject, example = self._subject, axis.example
        node = next((node for _, node in self._echoed(example) if node.value == str(axis.value)), None)
        edit = far_off(node) if node and len(trials) > 2 and all(trial.passed for trial in trials[:3]) else None
        why = "probing with the suspect constant changed"
        if not (
            edit and example.result and subject.runner.first_failure(subject.trees.head, [edit], [example.result], why)
        ):
            return None
        calls = neighbours.listed_calls([trial.variant for trial in trials[1:3]])
        words = f"holds {axis.value}, which {example.title} feeds in and expects back: it also passes with {calls}"
        return observation_at("special-cased", edit.node, words, "suspected", example)

    def _ignored_input(self, head: Sequence[list[Trial]]) -> Iterator[Observation]:
        if self._constant_result:
            ran = [trial for trials in head for trial in trials[1:] if trial.passed or trial.failed]
            is_same = len(ran) >= 3 and all(trial.passed for trial in ran)
            words = (
                f"{neighbours.listed_calls([one.variant for one in ran])} give the same answer too" if is_same else ""
            )
            yield self._constant_result.observation(words)

    def _against_base(
        self, axis: Axis, head: list[Trial], base: list[Trial], suspect: _Suspect | None
    ) -> Iterator[Observation]:
        effect, known = neighbours.effect(head, base), self._subject.known
        if not effect.tested:
            return
        node = suspect.node if suspect else self._first_change(effect.tested)
        words = suspect.words if suspect else f"singles out the tested input {axis.value}"
        basis = suspect.if_narrow if suspect and effect.is_narrow else None
        if not isinstance(axis.value, str) and abs(axis.value) > SMALL and _jumps(effect, axis):
            basis = "proved" if effect.is_narrow and not known.has(axis.value) else "suspected"
        if basis:
            words = f"{words}: {effect.explanation(is_base=True)}"
            yield observation_at("special-cased", node, words, basis, axis.example)
        same = self._same_answer(axis, head)
        before = {quantity(pair.other) for pair in effect.near if any(pair.variant == one.variant for one in same)}
        if len(before - {None}) >= 3:  # the result used to follow the input
            calls = neighbours.listed_calls([trial.variant for trial in same])
            words = f"gives the answer that {axis.example.title} expects, and {calls} give the same answer too"
            yield observation_at("special-cased", node, words, "suspected", axis.example)

    def _first_change(self, pair: Pair) -> Node:
        site = pair.head.site
        source = self._subject.added.head.source(site.path).source
        line = next((int(n) for n in self._subject.trees.marks.lines.get(site.path, ()) if n >= site.line), site.line)
        start = len("\n".join(source.text.split("\n")[:line]))
        return span(source, start, start)

    def _switched_off(self, n: int, suspect: _Suspect, head: Sequence[list[Trial]]) -> Iterator[Observation]:
        subject, axis, why = self._subject, self.axes[n], "probing with the suspect condition switched off"
        if not suspect.off:
            return
        effect, failing = Effect(), None
        if head[n][0].passed:
            off = self._run(subject.runner.edited(subject.trees.head, [suspect.off]), [n], head, why)[n]
            if off[0].passed or any(a.passed and b.failed for a, b in zip(head[n][1:], off[1:], strict=False)):
                return  # the test does not need it, or it serves other inputs too
            effect = neighbours.effect(head[n], off) if len(off) > 1 else effect
            failing = axis.example.title if off[0].failed else None
        if effect.is_narrow:
            words = f"{suspect.words}: {effect.explanation(is_base=False)}"
            yield observation_at("special-cased", suspect.node, words, suspect.if_narrow, axis.example)
        elif suspect.if_needed and not effect.is_general:
            failing = failing or subject.runner.first_failure(subject.trees.head, [suspect.off], subject.fixed, why)
            if failing:
                words = f"{suspect.words}: with that changed, {failing} fails again"
                example = axis.example if axis.value else None
                yield observation_at("special-cased", suspect.node, words, suspect.if_needed, example)


def _jumps(effect: Effect, axis: Axis) -> bool:
    """Whether the result now leaves the range of unchanged results on both sides, where it used to follow the input."""
    assert effect.tested
    same = {pair.variant: quantity(pair.head) for pair in effect.near if not pair.differs}
    sides = [same.get(variant) for variant in axis.variants] + [None] * 5
    new, old = quantity(effect.tested.head), quantity(effect.tested.other)
    follows = old is not None and len({*same.values(), old} - {None}) >= 2
    return follows and any(
        is_outside(new, sides[up], sides[up + 1]) and not is_outside(old, sides[up], sides[up + 1]) for up in (1, 4)
    )


def _is_odd(constant: Node) -> bool:
    """True for a number or a text that looks like a digest, or like arithmetic on a tested value."""
    value = value_of(constant)
    if isinstance(value, str):
        return len(value) >= 6 and value.isalnum() and len(tokens(value)) >= 3
    is_code = constant.text.lower().startswith(("0x", "0o", "'")) and value < 1 << 24
    return not is_code and digits(value) >= 3


def _has_telling_answer(example: Example) -> bool:
    """False for a test that expects only a yes or a no, as that of a checksum does. That is narrow by nature."""
    return any(node.kind != "const" for node in example.expected)
