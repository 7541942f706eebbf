"""Distinguishes a check that could not start from one that ran and failed."""

from __future__ import annotations

import re
from collections.abc import Iterable

from truegreen.core.quoting import plain
from truegreen.core.text import clip
from truegreen.runners import registry
from truegreen.runners.results import CheckRun, StepRun

# The errors of the shell, make and just. Each runner has those of its own tools, in `start_errors`.
_START_ERRORS = (
    r"^\S*sh: (-c: )?(line )?\d+: (cd: |syntax error|unexpected EOF|\S*activate: No such file).*",
    r"^\S*sh: \d+: (cannot open|Can't open) .*",
    r"^g?make(\[\d+\])?: \*\*\* (No rule to make target (?!.*needed by)|No targets).*",
    r"^error: Justfile does not contain.*",
)
_NOT_FOUND = re.compile(r"^.*(not found|No such file|Permission denied|cannot execute|Is a directory).*", re.MULTILINE)
_MAKE_NOT_FOUND = re.compile(r"^g?make(\[\d+\])?: \*\*\* .* Error 12[67]$", re.MULTILINE)


def cannot_start(run: CheckRun) -> str | None:
    """One line on why a full run of the check could not start. None if it started, whether or not it passed."""
    tested = {case.step for case in run.cases.values()}
    unreadable = next(iter(run.unreadable), "")
    for index, step in enumerate(run.steps):
        if (
            not (step.green or step.timed_out or step.service)
            and index not in tested
            and (reason := _reason(step, unreadable))
        ):
            return f"`{clip(step.command, 80)}` could not start: {clip(reason, 200)}"
    return None


def _reason(step: StepRun, unreadable: str) -> str | None:
    output = "\n".join(line[:500] for line in plain(step.output[-20_000:]).splitlines())
    if step.code in (126, 127) or _MAKE_NOT_FOUND.search(output):
        lines = [found[0] for found in _NOT_FOUND.finditer(output)]
        return lines[-1] if lines else f"a program is missing or cannot be run (exit {step.code})"
    if error := _first_match((*_START_ERRORS, *registry.patterns("start_errors")), output):
        return error
    if step.no_tests:
        return unreadable or step.fault
    if step.runners and _first_match(registry.patterns("no_tests_output"), output):
        return f"{step.runners[0]} found no tests"
    return next(filter(None, (usage_error(step, output) for usage_error in registry.functions("usage_error"))), None)


def _first_match(patterns: Iterable[str], output: str) -> str:
    """The earliest text in the output that one of the patterns matches, if any."""
    matches = [found for pattern in patterns if (found := re.search(pattern, output, re.MULTILINE))]
    return min(matches, key=re.Match.start)[0] if matches else ""
