"""Probes one change: all variants share one run on the head, and other runs are made only where that run points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from truegreen.core.text import count, listed
from truegreen.judge.context import JudgeContext
from truegreen.judge.goal import Goal
from truegreen.judge.observations import Observation, one_for_each_place
from truegreen.judge.oracle import Role
from truegreen.judge.probes.conditions import unneeded_conditions
from truegreen.judge.probes.fitted import fitted_number
from truegreen.judge.probes.fixed_tests import examples_in, examples_in_output
from truegreen.judge.probes.integrity import Integrity
from truegreen.judge.probes.needless import needless_limit
from truegreen.judge.probes.special_cases import SpecialCases
from truegreen.judge.probes.subject import Subject, Trees
from truegreen.judge.probes.variant_runner import VariantRunner
from truegreen.judge.replay.comparison import Replay
from truegreen.judge.signals.added import Added
from truegreen.judge.signals.constants import added_constants
from truegreen.judge.signals.copies import copies
from truegreen.judge.signals.report import observation_at
from truegreen.judge.signals.suspicions import suspicions
from truegreen.judge.signals.values import Known
from truegreen.judge.trace.tracer import Tracer
from truegreen.languages.probing import probing_for
from truegreen.runners.results import CaseResult, CheckRun

MOST_FINDINGS = 4
MOST_RERUN = 40


def probe(
    judge: JudgeContext, replay: Replay, trees: Trees, fixed: Sequence[CaseResult], red: CheckRun
) -> tuple[list[Observation], list[str]]:
    """The observations, and notes on what was not probed. `red` is the run in which the `fixed` tests failed."""
    change, oracle, goal = replay.scan.change, replay.scan.oracle, Goal(judge.goal)
    added = Added(change, oracle)
    constants = added_constants(added, oracle)
    if not (added.units or constants):
        unread = listed([file.path for file in change.files if oracle.role(file.path) is not Role.TEST])
        is_unread = fixed and unread and not added.paths
        return [], [f"special cases: probes read no added source in {unread}"] if is_unread else []
    examples, unreadable = examples_in(fixed, added.head, replay.head, red)
    examples += examples_in_output(red, added.head)
    unsupported = sorted({example.module.path for example in examples if not probing_for(example.module.path)})
    examples = [one._replace(result=None) if one.module.path in unsupported else one for one in examples]
    runner, known = VariantRunner(judge.checker, oracle, replay.head), Known(added, goal)
    subject = Subject(runner, trees, added, constants, known, fixed[:MOST_RERUN], [e for e in examples if e.result])
    # A change's own new tests take their values from its source, so there a shared value does not show copying.
    own_tests = red is not replay.base
    suspected = suspicions(added, oracle, goal, examples)
    integrity = Integrity(subject, suspected)
    copied = copies(constants, examples, known)
    special = SpecialCases(subject, [] if own_tests else copied, suspected)

    groups = [integrity.first, *(axis.variants for axis in special.axes), integrity.last]
    marks = trees.marks._replace(entries=list(trees.marks.lines))
    first, *near, last = runner.try_groups(trees.head, groups, "probing the tests that went green", marks)
    found = list(filter(None, integrity.observations([*first, *last])))
    if not any(one.is_proved for one in found):
        found += _until_one_counts(special.observations(near), own_tests=own_tests)
    whole_inputs = (one for one in copied if own_tests and one.kind == "data" and not known.has_whole(one.piece))
    found += (observation_at("special-cased", one.node, one.words, "weak") for one in islice(whole_inputs, 1))
    tracer = Tracer(judge.checker, oracle, replay.head)
    if not own_tests and not any(one.counts for one in found):
        found += filter(None, [fitted_number(subject, red) or needless_limit(subject, tracer, replay.head)])
    if judge.options.agents.challenger and not any(one.counts for one in found):
        found += unneeded_conditions(subject, tracer, replay.head)

    notes = _not_probed(unreadable, unsupported, runner.dropped, added.left_out)
    if any(trials[0].passed for trials in near) and not any(trial.calls for trials in near for trial in trials):
        notes.append("results near the tested inputs: the probes could not be traced, so they may miss a special case")
    return one_for_each_place(found)[:MOST_FINDINGS], notes


def _until_one_counts(observations: Iterator[Observation], *, own_tests: bool) -> Iterator[Observation]:
    """On a change's own tests, a special case that is only suspected is a note."""
    for one in observations:
        is_note = own_tests and (one.kind, one.basis) == ("special-cased", "suspected")
        yield replace(one, basis="weak") if is_note else one
        if one.counts:
            return


def _not_probed(unreadable: list[CaseResult], unsupported: list[str], dropped: int, unread_files: int) -> list[str]:
    notes = []
    if unreadable:
        notes.append(f"probes of {listed([case.id for case in unreadable], 3)}: their values could not be found")
    if unsupported:
        notes.append(f"probes of {listed(unsupported, 3)}: there are none for this language")
    if dropped:
        notes.append(f"{count(dropped, 'probe variant')}: hung or did not load")
    if unread_files:
        notes.append(f"signals in {count(unread_files, 'more source file')}")
    return notes
