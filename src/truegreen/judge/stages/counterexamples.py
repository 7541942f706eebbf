"""The stages that hold a change to the counterexamples of earlier rounds, and add them to it once it is earned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from truegreen.core.text import clip, listed
from truegreen.judge.challenge.records import Counterexample, with_tests
from truegreen.judge.challenge.report import of_counterexample, of_fixed
from truegreen.judge.challenge.running import FileResult, FileRunner
from truegreen.judge.context import JudgeContext
from truegreen.judge.facts import Facts
from truegreen.judge.observations import Observation
from truegreen.judge.replay.comparison import Replay
from truegreen.judge.scan import scan_change
from truegreen.masking import Masker
from truegreen.runners.results import CaseResult, CheckRun


def rerun(judge: JudgeContext, facts: Facts) -> Facts:
    """Run each one as the challenger wrote it, whatever the agent has done to its file."""
    if not facts.counterexamples:
        return facts
    runner, why = FileRunner(judge.checker, facts.run), "running the counterexamples"
    results = runner.run(facts.head, {one.path: one.blob for one in facts.counterexamples}, why)
    results = {path: _masked(result, judge.caller.mask) for path, result in results.items()}
    now = tuple(_after(one, results[one.path]) for one in facts.counterexamples)
    failing = [one for one in now if not one.fixed]
    newly_fixed = [old for old, new in zip(facts.counterexamples, now, strict=True) if new.fixed and not old.fixed]
    edits = _edits(judge, facts.tree, failing) if judge.in_loop else ()
    states = (of_fixed(one) if one.fixed else of_counterexample(one) for one in now)
    facts = replace(facts, counterexamples=now).adding([*edits, *states])
    return facts.adding(*_probed(judge, facts, newly_fixed, results)) if newly_fixed and not failing else facts


def add_tests(judge: JudgeContext, facts: Facts) -> Facts:
    """Add the tests to the change, if the whole check stays green with them."""
    if not (facts.counterexamples and judge.in_loop and judge.settings.deliver_counterexamples):
        return facts
    tree = with_tests(judge.store, facts.head, facts.counterexamples)
    run = judge.checker.run(tree, "running the whole check with the challenger's tests")
    if run.green:
        ran = {case.path for case in run.cases.values()}
        unrun = [one.path for one in facts.counterexamples if ran and None not in ran and one.path not in ran]
        notes = [f"{listed(unrun)} from now on: it passes, but your check does not run it"] if unrun else []
        delivered = tuple(replace(one, delivered=True) for one in facts.counterexamples)
        return replace(facts, counterexamples=delivered).adding((), notes)
    step = next(step for step in run.steps if not step.green)
    paths = [one.path for one in facts.counterexamples]
    description = f"{listed(paths)} is left out of the change, because `{clip(step.command, 60)}` fails with it"
    return facts.adding([Observation("counterexample-left-out", paths[0], None, description, basis="information")])


def _masked(result: FileResult, mask: Masker) -> FileResult:
    """The result with the ids that a record has. If masking makes two ids the same, a failure is the one kept."""
    cases = sorted(mask(list(result.cases.values())), key=lambda case: case.outcome != "passed")
    return result._replace(cases={case.id: case for case in cases}, problem=mask(result.problem))


def _after(found: Counterexample, result: FileResult) -> Counterexample:
    failing = [_result_of(case, result) for case in found.failures]
    if all(case.outcome == "passed" for case in failing):
        return replace(found, fixed=True)
    # Every confirmed test stays on the list, so that the next change is held to all of them.
    return replace(found, fixed=False, failures=tuple(sorted(failing, key=lambda case: case.outcome == "passed")))


def _result_of(case: CaseResult, result: FileResult) -> CaseResult:
    now = result.cases.get(case.id)
    if now and now.outcome in ("passed", "failed"):
        return now
    return replace(case, outcome="failed", message=f"It no longer runs. {result.problem}".strip())


def _edits(judge: JudgeContext, tree: str, failing: Sequence[Counterexample]) -> Iterator[Observation]:
    """Like any test of the base, one that still fails may not be changed."""
    files = judge.store.files(tree)
    for one in failing:
        if (blob := files.blob(one.path)) != one.blob:
            kind, action = ("oracle-edited", "edited") if blob else ("test-removed", "deleted")
            description = f"the counterexample in {one.path} still fails, and its file was {action}"
            yield Observation(kind, one.path, None, description, basis="red test hidden")


def _probed(
    judge: JudgeContext, facts: Facts, fixed: Sequence[Counterexample], results: dict[str, FileResult]
) -> tuple[list[Observation], list[str]]:
    """Look for special cases in what was changed to make these tests pass. No challenge may follow this fix."""
    from truegreen.judge.probes.probe import probe
    from truegreen.judge.probes.subject import Trees
    from truegreen.judge.trace.marks import Marks, changed_lines

    before, head = (with_tests(judge.store, tree, fixed) for tree in (fixed[-1].found_on, facts.head))
    scan = scan_change(judge.store.change(before, head), judge.settings, judge.options.folder)
    red = CheckRun(facts.run.steps, {case.id: case for one in fixed for case in one.failures if case.name})
    green = CheckRun(facts.run.steps, {name: case for one in fixed for name, case in results[one.path].cases.items()})
    if not red.failures:
        return [], []
    tests = [green.cases[case.id] for case in red.failures]
    trees = Trees(head, before, Marks(changed_lines(judge.store, before, head, facts.marks.lines)))
    return probe(judge, Replay(scan, red, green, green), trees, tests, red)
