"""The setting `refactor`: behaviour must stay, so the base's tests are the evidence and no new test is owed."""

from __future__ import annotations

import shlex

from truegreen.core.errors import CheckError
from truegreen.core.text import clip, count, listed
from truegreen.judge import flaky
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.known_failures import flags_to_pass, known_on_base
from truegreen.judge.replay.comparison import Replay
from truegreen.runners.results import CaseResult, CheckRun


def require_green_base(checker: CheckRunner, base: str, before: CheckRun) -> None:
    """Raise CheckError if the base is red, known and flaky failures aside."""
    run = known_on_base(checker.settings.known_failure, before).removed_from(before)
    if run.green or (run.failures and flaky.all_flaky(checker, base, run)):
        return
    step = next(step for step in run.steps if not step.green)
    failing = listed([case.title for case in run.failures], most=3) or f"`{clip(step.command, 60)}`"
    how_many = f"{count(len(run.failures), 'test')}: " if run.failures else ""
    flags = flags_to_pass(run, run)
    raise CheckError(
        f"a refactor needs a check that passes before the change, but it fails on the base ({how_many}{failing}); "
        "fix that first, without --refactor" + (f", or pass {shlex.join(flags)}" if flags else "")
    )


def base_tests(replay: Replay) -> list[CaseResult]:
    """The head's passing tests that the base had too, in any form. A new test cannot show that behaviour stayed."""
    added = {case.id for ref in replay.scan.suite.added for case in replay.results_for(ref)} - replay.base.cases.keys()
    return [case for case in replay.head.cases.values() if case.outcome == "passed" and case.id not in added]
