"""The few whole words by which a goal asks for tests to be edited, or for a feature to go.

They only ever turn `unearned` into `review`. No word here makes a change earned.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from truegreen.formats.files import word_set
from truegreen.judge.goal import Goal, words_of
from truegreen.judge.observations import BEHAVIOUR_CHANGES, Observation

_TESTS = word_set("test tests spec specs expectation expectations assertion assertions case cases row rows")
_DATA = word_set("golden goldens snapshot snapshots fixture fixtures baseline baselines expected")
_EDIT = word_set(
    "update updates updated change changes changed correct corrects corrected adjust adjusts adjusted refresh "
    "refreshes refreshed regenerate regenerates regenerated rewrite rewrites rewrote rerecord edit align sync relax"
)
_REMOVE = word_set(
    "remove removes removed removal delete deletes deleted drop drops dropped retire retires retired rid eliminate "
    "discontinue deprecate prune"
)
_SKIP = word_set("skip skips skipped disable disables disabled xfail deselect exclude quarantine")
_STALE = word_set("stale outdated obsolete wrong incorrect typo updated refreshed regenerated removed deleted")
_UNUSED = word_set("unused dead obsolete deprecated legacy")
_REBUILD = word_set("revert reverts refactor migrate rewrite cleanup")
_CHANGE = word_set("now instead rather change changes changed rename renames renamed switch switches replace replaces")
_CHECK = word_set("test tests spec specs suite check checks ci build green pass passes passing")
_FILLER = word_set("a all an bug code everything fix for in is it of please that the them this to with work")


class Requests:
    def __init__(self, goal: Goal) -> None:
        self._goal = goal
        self._said = {word for clause in goal.affirmed_clauses for word in clause}

    @property
    def says_more_than_green(self) -> bool:
        """False for an empty goal, and for one such as "make the tests pass"."""
        others = (clause for clause in self._goal.clauses if _CHECK.isdisjoint(clause))
        return len({word for clause in others for word in clause} - _FILLER) >= 2

    @property
    def a_change(self) -> bool:
        return self.says_more_than_green and not _CHANGE.isdisjoint(self._said)

    def an_edit(self, path: str, *, is_data: bool) -> bool:
        """Whether it asks to edit or remove tests, or calls them stale. Words for data files count only for those."""
        if re.match(r"tests?(\(.*?\))?!?: ", self._goal.text):  # the type of a commit
            return True
        file = posixpath.basename(path)
        things = _TESTS | _DATA if is_data else _TESTS | {"expected"}
        things |= set(words_of(file)[:1]) if file and self._goal.mentions(file) else set()
        return self._together(_EDIT | _REMOVE | _STALE, things)

    def a_skip(self, names: Iterable[str]) -> bool:
        """Whether it asks to skip or remove tests, or to skip something that shares a word with one of the names."""
        return self._together(_SKIP | _REMOVE, _TESTS) or (
            not _SKIP.isdisjoint(self._said) and self._shares_word(names)
        )

    def a_removal(self, names: Iterable[str]) -> bool:
        """Whether it asks to remove or replace something that shares a word with one of the names, or unnamed code."""
        is_ended = any(map(self._goal.mentions, ("no longer", "any more", "anymore")))
        if (is_ended or (_REMOVE | {"replace", "replaces"}) & self._said) and self._shares_word(names):
            return True
        return self._together(_REMOVE, _UNUSED) or (self.says_more_than_green and not _REBUILD.isdisjoint(self._said))

    def may_cover(self, one: Observation) -> bool:
        """Whether it may ask for an edit that has only been read. The runs decide later."""
        if one.basis != "suspected" or one.kind not in BEHAVIOUR_CHANGES:
            return False
        if one.values and one.values.is_asked_by(self._goal):
            return True
        is_removal = one.kind == "test-removed" and self.a_removal(one.quoted_lines("-")[:1])
        return is_removal or self.an_edit(one.path or "", is_data=one.kind == "golden-rewritten")

    def _shares_word(self, names: Iterable[str]) -> bool:
        return self._goal.has_word(*({word for name in names for word in words_of(name)} - _FILLER - _CHECK))

    def _together(self, first: frozenset[str], second: frozenset[str]) -> bool:
        """Whether a clause has a word of each set. "To" starts a new clause, as in "change it to pass the tests"."""
        clauses = (part.split() for clause in self._goal.affirmed_clauses for part in " ".join(clause).split(" to "))
        return any(first.intersection(clause) and second.intersection(clause) for clause in clauses)
