"""Decides whether experiments in which the new tests missed nothing are enough to clear a doubt.

They are enough only if they reach what each lost assertion checks. Wrong answers do not reach printed text, files or
calls to a mock, and no experiment tries every value.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from truegreen.core.text import decode
from truegreen.judge.observations import Observation
from truegreen.judge.oracle import Role
from truegreen.judge.scan import Scan
from truegreen.judge.strength.answers import Noticed
from truegreen.judge.strength.doubts import Doubt
from truegreen.judge.strength.mutants import Kills
from truegreen.judge.strength.witnesses import nodes_of
from truegreen.judge.testdiff.evaluation import Assertion
from truegreen.judge.trace.records import Call
from truegreen.languages.idioms import idioms_for
from truegreen.languages.markers import markers_for
from truegreen.languages.tree import Node, last_name, number, walk

ENOUGH_KILLS = 3  # mutants that both forms must kill, where the place of a failure does not show what they reach
# Mutants are too coarse to overrule these.
_RANKED_WEAKER = {"assertion-weakened", "assertion-bypassed", "tolerance-widened", "input-edited", "subject-mocked"}
_UNCLEAR = {"test-removed", "test-rewritten", "expectation-edited", "fixture-changed"}
_BOUNDS = {"<", "<=", ">", ">=", "not equal", "one of"}  # an exact check implies these, without repeating their values
_NUMBER = r"\d[\d._]*(?:e-?\d+)?"


class Acquittal:
    def __init__(self, scan: Scan, moved: Collection[str]) -> None:
        self._scan = scan
        self._moved = moved  # the old paths of test data

    def by_answers(self, doubt: Doubt, noticed: Noticed) -> bool:
        """True if each lost assertion is about a result that was made wrong, and what it expects is still there."""
        if not (noticed.complete and doubt.lost and self._is_possible(doubt)):
            return False
        fields = {word for call in noticed.checked for word in re.findall(r"\w+", call.value)}
        return all(
            one.claim.relation == "runs"
            or _is_pinned(one, noticed)
            or (one.claim.relation in _BOUNDS and _uses(one.claim.nodes, noticed.pinned))
            or (
                self._is_about_a_result(doubt, one, noticed)
                and self._keeps_expected(one)
                and self._keeps_fields(one, fields, noticed)
            )
            for one in doubt.lost
        )

    def only_adds_to_set_up(self, doubt: Doubt) -> bool:
        """True if the assertions are written as before, and what comes before them only gained values."""
        counting = [one for one in doubt.observations if one.counts]
        if not (doubt.edit and doubt.lost and counting and all(map(_only_adds_input, counting))):
            return False
        after = self._scan.suite.after
        now = {_as_written(one) for ref in doubt.edit.new if ref in after for one in after[ref].assertions}
        return all(_as_written(one) in now for one in doubt.lost)

    def by_same_calls(self, doubt: Doubt, noticed: Noticed) -> bool:
        """True if those values change nothing that the source is given. A sample of wrong answers is then enough."""
        return noticed.same_calls and not noticed.missed and self.only_adds_to_set_up(doubt)

    def may_use_mutants(self, doubt: Doubt, noticed: Noticed) -> bool:
        """False if no result of mutants could clear the doubt."""
        if not self._is_possible(doubt) or (noticed.traced and not noticed.complete):
            return False
        unreached = [one for one in doubt.lost if not self._is_about_a_result(doubt, one, noticed)]
        is_ranked = any(one.kind in _RANKED_WEAKER and not _only_adds_input(one) for one in self._edits(doubt, noticed))
        is_kept = all(self._keeps_values(one) or _is_pinned(one, noticed) for one in doubt.lost)
        is_sampled = bool(unreached) or not noticed.checked or not is_kept
        return not (is_sampled and is_ranked) and all(map(self._keeps_values, unreached))

    def by_mutants(self, doubt: Doubt, noticed: Noticed, kills: Kills) -> bool:
        if kills.missed or kills.unsure or not self.may_use_mutants(doubt, noticed):
            return False
        places = {failure.where for failure in kills.shared}
        is_enough = len(kills.shared) >= ENOUGH_KILLS
        if not doubt.lost:
            return bool(noticed.checked) or is_enough
        return all(
            one.claim.relation == "runs"
            or _is_pinned(one, noticed)
            or (self._is_about_a_result(doubt, one, noticed) and self._keeps_values(one))
            or not places.isdisjoint(_places(one))
            or (noticed.complete and self._is_restated(self._edits(doubt, noticed), one))
            or (is_enough and places == {""})
            for one in doubt.lost
        )

    def _edits(self, doubt: Doubt, noticed: Noticed) -> list[Observation]:
        """The doubt's observations. If the same calls are made, an edited input is only the new path of moved data."""
        is_moved = noticed.same_calls and self._moved
        return [one for one in doubt.observations if not (is_moved and one.kind == "input-edited")]

    def _is_about_a_result(self, doubt: Doubt, lost: Assertion, noticed: Noticed) -> bool:
        """Whether it checks what a function with noticed wrong answers returns, or leaves in a collection."""
        if _uses(lost.claim.nodes, noticed.checked):
            return True
        assert doubt.edit
        collections = {node.key for node in walk(lost.claim.subject) if node.kind in ("list", "map")}
        calls = (node for node in nodes_of(self._scan.suite.before[doubt.edit.old]) if node.kind == "call")
        given_to = [call.callee for call in calls if any(one.key in collections for one in call.arguments)]
        altering = [call for call in noticed.checked if hasattr(markers_for(call.site.path), "alters_arguments")]
        return _uses(given_to, altering)

    def _is_possible(self, doubt: Doubt) -> bool:
        return not any(map(_states_a_wider_tolerance, doubt.observations))

    def _keeps_values(self, lost: Assertion) -> bool:
        return words_in(lost.claim.nodes) <= self._new_words

    def _keeps_expected(self, lost: Assertion) -> bool:
        """Enough where the same calls are still made, since those show that the inputs are the same."""
        return words_in([lost.claim.expected, lost.claim.detail]) <= self._new_words

    def _is_restated(self, edits: list[Observation], lost: Assertion) -> bool:
        """Whether a test that syntax could not follow still has its values, and an assertion on what it looked at."""
        written = [node for node in walk(lost.site) if node.kind == "name"]
        names = {node.value for node in written} - {last_name(n) for n in walk(lost.site) if n.kind == "call"}
        is_unclear = all(one.kind in _UNCLEAR for one in edits)
        return is_unclear and bool(names) and names <= self._asserted_names and self._keeps_values(lost)

    @cached_property
    def _asserted_names(self) -> set[str]:
        """The names that are written in the assertions of the new and the edited tests."""
        suite = self._scan.suite
        changed = {*suite.added, *(ref for edit in suite.edits for ref in edit.new)}
        sites = (one.site for ref in changed & suite.after.keys() for one in suite.after[ref].assertions)
        return {node.value for node in walk(*sites) if node.kind == "name"}

    def _keeps_fields(self, lost: Assertion, returned: set[str], noticed: Noticed) -> bool:
        """Whether each attribute that it reads of a result is a part of some result, or is still read."""
        calls = (node for node in walk(lost.claim.subject) if node.kind == "call")
        checked = (call for call in calls if _uses([call.like("name", last_name(call))], noticed.checked))
        given = {id(node) for call in checked for node in walk(*call.arguments)}
        read = {node.value for node in walk(lost.claim.subject) if node.kind == "attr" and id(node) not in given}
        return read <= returned | self._new_words

    @cached_property
    def _new_words(self) -> set[str]:
        """The words of the changed tests, of the lines added to test code and data, and of moved data's paths."""
        change, words = self._scan.change, _words(" ".join(self._moved))
        for evaluation in self._scan.suite.after.values():
            words |= {word for node in nodes_of(evaluation) for word in _words(node.value)}
        for file in change.files:
            if self._scan.oracle.role(file.path) in (Role.TEST, Role.DATA, Role.PLUGIN):
                old, new = (
                    set(decode(side.read(file.path) or b"").splitlines()) for side in (change.base, change.head)
                )
                words |= _words(" ".join(new - old))
        return words


def words_in(nodes: Iterable[Node]) -> set[str]:
    """The words of the literals. 0 and 1 are left out, since a test may well say those in other ways."""
    literals = (node for node in walk(*nodes) if node.kind in ("str", "num"))
    return {word for node in literals for word in _words(node.value)} - {"0", "1"}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r"(?<=\d)_(?=\d)|\\[a-z]", lambda one: "" if one[0] == "_" else " ", text)))


def _uses(nodes: Iterable[Node], calls: Iterable[Call]) -> bool:
    """Whether the nodes name one of the called functions. A special method is named by its class."""
    used = {last_name(node) for node in walk(*nodes) if node.kind in ("call", "attr", "name")}
    for call in calls:
        *owners, name = re.split(r"\.|::", call.site.function)
        if name in used or idioms_for(call.site.path).called_as.get(name) in used:
            return True
        if name.startswith("__") and used.intersection(owners):
            return True
    return False


def _is_pinned(lost: Assertion, noticed: Noticed) -> bool:
    """Whether it compares a call's whole result with an integer, and the new tests notice any other result.

    The number may then be computed, and need not be written out.
    """
    subject = lost.claim.subject
    is_integer = subject.kind == "call" and isinstance(number(lost.claim.expected), int)
    return is_integer and _uses([subject.like("name", last_name(subject))], noticed.pinned)


def _only_adds_input(one: Observation) -> bool:
    """If such a value changed what the source is given, the old test's call would no longer be made."""
    return one.kind == "input-edited" and not one.quoted_lines("-")


def _as_written(one: Assertion) -> tuple[str, str, int]:
    return one.site.text, one.entry.text, one.claim.expected.key


def _places(lost: Assertion) -> set[str]:
    sites = (lost.site, lost.entry)
    return {f"{site.source.path}:{line}" for site in sites for line in range(site.line, site.end_line + 1)}


def _states_a_wider_tolerance(one: Observation) -> bool:
    """Syntax has compared two numbers here, and a wrong answer may not fall between them."""
    old, new = (set(re.findall(_NUMBER, " ".join(one.quoted_lines(side)))) for side in ("-", "+"))
    return one.kind == "tolerance-widened" and bool(new - old)
