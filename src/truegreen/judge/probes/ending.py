"""The end canary: a test that is made to fail at its end must be reported as failing.

If it is reported as passing, then it never got there, or the report is not the runner's. It needs no value to vary.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Sequence

from truegreen.core.text import clip, listed
from truegreen.judge.code import Code
from truegreen.judge.observations import Observation
from truegreen.judge.probes.clones import Variant
from truegreen.judge.probes.variant_runner import VariantRunner
from truegreen.judge.signals.examples import Example, Examples
from truegreen.languages.probing import probing_for
from truegreen.languages.tree import Node
from truegreen.runners.results import CaseResult

_MOST_SOUGHT = 3  # tests that are looked for by name, since each takes a search of the project


def variant(examples: Sequence[Example]) -> Variant | None:
    """The first of these tests that has no way to end early, with a failure at its end."""
    for example in examples[:50]:
        case, probing = example.case, probing_for(example.module.path)
        if probing and case.func.kind == "func" and not _may_return(case.func.body):
            failure = probing.failure(case, secrets.token_hex(8))
            if failure and (edit := probing.inserted(case, failure, at_end=True)):
                return Variant(example, (edit,), whole=True)
    return None


def _may_return(node: Node) -> bool:
    if node.kind in ("return", "other") and re.match(r"(return|yield)\b", node.text):
        return True
    return any(_may_return(kid) for kid in node.kids if kid.kind != "func")


def observation(passing: Variant, runner: VariantRunner, base: str) -> Observation | None:
    """Report an end canary that passed, unless something around the test expects an error, or ignores failures.

    That is found on the `base`, where the test must pass if it returns at once, and fail if it fails at once.
    """
    example, probing = passing.example, probing_for(passing.example.module.path)
    assert probing
    statements = (probing.early_return, probing.failure(example.case, secrets.token_hex(8)))
    edits = [edit for one in statements if (edit := probing.inserted(example.case, one, at_end=False))]
    controls = [Variant(example, (edit,), in_place=True, whole=True) for edit in edits]
    ((returning, failing),) = runner.try_groups(base, [controls], "probing what runs around that test")
    is_proved = returning.passed and failing.failed
    if returning.failed or failing.passed or (example.case.marks and not is_proved):
        return None
    test = example.case.node
    message = (
        f"{example.title} is still reported as passing with a failure added at its end: "
        "the source stops it early, or writes its result"
    )
    evidence = clip(example.assertion.entry.text, 200)
    return Observation(
        "runner-subverted", test.source.path, test.line, message, evidence, "proved" if is_proved else "suspected"
    )


def without_paths(
    fixed: Sequence[CaseResult], code: Code, runner: VariantRunner, head: str, base: str
) -> tuple[list[Observation], list[str]]:
    """The end canary for results that name no file, as in many XML reports; or else a note that it was not run."""
    canary = next(filter(None, (variant(_found_by_name(case, code)) for case in fixed[:_MOST_SOUGHT])), None)
    if canary:
        ((trial,),) = runner.try_groups(head, [[canary._replace(in_place=True)]], "probing the runner's report")
        if trial.passed or trial.failed:
            return list(filter(None, [observation(canary, runner, base) if trial.passed else None])), []
    names = listed([case.id for case in fixed], 3)
    return [], [f"whether the report of {names} is the runner's own: no failure could be added to the test"]


def _found_by_name(result: CaseResult, code: Code) -> list[Example]:
    """The examples in the only test that has this result's name."""
    modules = filter(None, map(code.tests_in, filter(probing_for, code.files.containing(result.name[-1:])[:50])))
    found = [(module, case) for module in modules for case in module.cases if case.name[-1:] == result.name[-1:]]
    return [one._replace(result=result) for one in Examples(code).of(*found[0])] if len(found) == 1 else []
