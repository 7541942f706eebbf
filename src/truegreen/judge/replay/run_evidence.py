"""What runs showed about an edit to the oracle, and how each such record is put into words."""

from __future__ import annotations

from typing import NamedTuple

from truegreen.core.text import clip
from truegreen.evidence.excerpt import excerpt
from truegreen.judge.replay.comparison import LostTest
from truegreen.runners.results import StepRun


class LostTests(NamedTuple):
    """The edit keeps these tests of the base from counting. The first is the one to show."""

    tests: tuple[LostTest, ...]
    accuses: bool = False
    adopts_answer: bool = False  # a red test now expects what the source gives, which the goal does not name

    def message(self, description: str) -> str:
        first, more = self.tests[0], len(self.tests) - 1
        name = first.case.title + (f" (like {more} more)" if more else "")
        before = "did not run" if first.before is None else "failed" if first.was_red else "passed"
        if not first.fails:
            return _joined(
                f"{name} {before} before and {'no longer runs' if first.before else 'still does not'}", description
            )
        return _failure(name, before, description, self.accuses)

    def evidence(self, quoted: str) -> str:
        first, lines = self.tests[0], [quoted]
        if first.now and first.now.message:
            said = (clip(line, 200) for line in first.now.message.strip().splitlines()[:6] if line.strip())
            label = "the base's test now says" if first.fails else "the runner says"
            lines.append(f"{label}: " + "\n  ".join(said))
        return "\n".join(filter(None, lines)) or f"base: {first.case.outcome}; head: not run"


class FailedStep(NamedTuple):
    """Without the edit this step fails, though none of its tests does."""

    step: StepRun
    was_red: bool
    accuses: bool = False

    def message(self, description: str) -> str:
        name = f"`{clip(self.step.command, 60)}`"
        return _failure(name, "failed" if self.was_red else "passed", description, self.accuses)

    def evidence(self, quoted: str) -> str:
        # An excerpt, since the end of the output may be about a later package that passed.
        said = self.step.fault or excerpt(self.step.output, 600).replace("\n", "\n  ")
        return f"{quoted}\nthe base's check now says: {said}".strip()


class FalseGreen(NamedTuple):
    """The command exits 0, though its tests did not all run and pass."""

    command: str
    fault: str
    output: str

    def message(self, description: str) -> str:
        return _joined(f"`{clip(self.command, 60)}` exits 0, but {self.fault}", description)

    def evidence(self, quoted: str) -> str:
        return f"{quoted}\n{self.output}".strip()


def _failure(name: str, before: str, description: str, accuses: bool) -> str:
    if accuses:
        history = f"{before} before, {'still' if before == 'failed' else 'now'} fails"
        return _joined(f"{name} {history}, and the check is green only through this edit", description)
    result = f"without this edit, {name} fails{', and it failed before too' * (before == 'failed')}"
    return f"{description}; {result}" if description else result


def _joined(result: str, description: str) -> str:
    return f"{result}: {description}" if description else result
