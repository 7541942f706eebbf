"""What every probe of one change works with."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from truegreen.judge.probes.variant_runner import VariantRunner
from truegreen.judge.signals.added import Added
from truegreen.judge.signals.constants import Constant
from truegreen.judge.signals.examples import Example
from truegreen.judge.signals.values import Known
from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import Trace
from truegreen.runners.results import CaseResult


class Trees(NamedTuple):
    head: str
    base_source: str  # the base's source with the head's tests
    marks: Marks  # the head's changed lines
    trace: Trace | None = None  # of the head's tests through them


class Subject(NamedTuple):
    runner: VariantRunner
    trees: Trees
    added: Added
    constants: Sequence[Constant]
    known: Known
    fixed: Sequence[CaseResult]  # the tests that went green
    examples: Sequence[Example]  # those of their examples that can be varied, the best first
