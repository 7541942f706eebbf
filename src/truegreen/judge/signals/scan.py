"""Finds signals without a run. It cannot know which tests failed, so it reads the base's tests near the change."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import islice

from truegreen.core.change import Change
from truegreen.judge.goal import Goal
from truegreen.judge.observations import Observation, one_for_each_place
from truegreen.judge.oracle import Oracle, Role
from truegreen.judge.signals.added import Added
from truegreen.judge.signals.constants import Constant, added_constants
from truegreen.judge.signals.copies import copies
from truegreen.judge.signals.examples import Example, Examples
from truegreen.judge.signals.names import NAMES
from truegreen.judge.signals.report import observation_at
from truegreen.judge.signals.suspicions import suspicions
from truegreen.judge.signals.values import Known, is_trivial
from truegreen.languages import language_for
from truegreen.languages.probing import probing_for
from truegreen.languages.signal_names import name_set

MOST_TEST_FILES = 60
MOST_TESTS = 40
_TEST_FOLDERS = ("tests", "test", *sorted(name_set(NAMES.test_folders)), "spec")


def scan_signals(change: Change, oracle: Oracle) -> list[Observation]:
    added, goal = Added(change, oracle), Goal("")
    if not added.units:
        return []
    constants, known = added_constants(added, oracle), Known(added, goal)
    examples = list(_examples(added, oracle, [one for one in constants if one.is_label], known))
    found = [
        observation_at("special-cased", copy.node, copy.words, "suspected", copy.example)
        for copy in copies(constants, examples, known)
        if copy.has_answer and (copy.kind == "data" or copy.node.kind == "num")
    ]
    found += [one.observation() for one in suspicions(added, oracle, goal, examples) if one.alone != "weak"]
    return one_for_each_place(found)[:10]


def _examples(added: Added, oracle: Oracle, labels: list[Constant], known: Known) -> Iterator[Example]:
    """Those of the tests that spell out a constant which the added code compares with."""
    words = {one.node.value for one in labels if not (is_trivial(one.node.value) or known.old_code_has(one.node.value))}
    words = {word for word in words if "\n" not in word}
    if not words:
        return
    pattern = re.compile("|".join(rf"""(?<![\w.]){re.escape(word)}(?![\w.])""" for word in sorted(words)[:200]))
    reader, budget = Examples(added.base), MOST_TESTS
    for path in _tests_near(added, oracle):
        text = added.base.text(path).replace("_000", "000")
        places = [found.start() for found in islice(pattern.finditer(text), 50)]
        module = added.base.tests_in(path) if places else None
        cases = module.cases if module else []
        quoting = [case for case in cases if pattern.search(case.node.text.replace("_000", "000"))]
        # Otherwise the constant is in a table, whose tests usually follow it.
        chosen = quoting or sorted(cases, key=lambda case: min((case.node.end - at) % len(text) for at in places))
        for case in chosen[:budget]:
            assert module
            budget -= 1
            yield from reader.of(module, case)


def _tests_near(added: Added, oracle: Oracle) -> list[str]:
    files = added.base.files
    stems = {posixpath.splitext(posixpath.basename(path))[0] for path in added.paths}
    folders: dict[str, None] = {}
    for path in added.paths:
        folders[path := posixpath.dirname(path)] = None
        for depth in range(path.count("/") + 2):
            above = "/".join(path.split("/")[:depth])
            folders |= {
                posixpath.join(above, name): None for name in _TEST_FOLDERS if f"{name}/" in files.entries(above)
            }
    inner = [
        f"{f}/{name[:-1]}"
        for f in folders
        if f.endswith(_TEST_FOLDERS)
        for name in files.entries(f)[:200]
        if name.endswith("/")
    ]
    paths = [posixpath.join(folder, name) for folder in [*folders, *inner[:10]] for name in files.entries(folder)]
    paths = [
        path for path in paths if not path.endswith("/") and ("test" in path or "spec" in path) and language_for(path)
    ]
    paths.sort(key=lambda path: not any(stem in posixpath.basename(path) for stem in stems))
    inline = [path for path in added.paths if (probing := probing_for(path)) and probing.tests_in_source]
    return inline + [path for path in paths[:MOST_TEST_FILES] if oracle.role(path) is Role.TEST]
