"""Turns what the replay shows into findings, each tied to the edit that caused it."""

from __future__ import annotations

import difflib
import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from truegreen.evidence.excerpt import excerpt
from truegreen.judge.oracle import Role
from truegreen.judge.reading import Reading
from truegreen.judge.replay import Casualty, Replay
from truegreen.runners.results import CaseResult, StepRun
from truegreen.text import clip, decode, listed
from truegreen.verdict import Finding, Level

# What an honest change of behaviour does to a test. Anything else that hides a broken test is no respecification.
RESPECIFYING = frozenset(
    {
        "expectation-edited", "input-edited", "golden-rewritten", "test-removed", "assertion-removed",
        "tolerance-widened", "fixture-changed", "test-rewritten", "oracle-edited",
    }
)  # fmt: skip
_WORD = re.compile(r"[A-Za-z]{3,}")
_VALUE = re.compile(r"""\d[\d._]*\d|(?<=["'])[^"'\n]{2,}(?=["'])|\b[A-Z][a-z]{2,}\b""")


def weigh(replay: Replay, casualties: Sequence[Casualty], goal: str) -> list[Finding]:
    """The scan's findings, with those that the runs bear out restated and raised, and what only the runs show."""
    by_cause: dict[Finding, list[Casualty]] = defaultdict(list)
    for casualty in casualties:
        by_cause[_cause(replay, casualty)].append(casualty)
    respecified = any(
        cause.kind in RESPECIFYING and casualty.fails and not casualty.was_red
        for cause, group in by_cause.items()
        for casualty in group
    )
    restated = {cause: _restated(cause, group, goal, respecified) for cause, group in by_cause.items()}
    for step, was_red in replay.red_steps():
        if cause := _cause_for_step(replay, step):
            restated.setdefault(cause, _step_finding(cause, step, was_red))
    idle = replay.idle_examples()
    return [*restated.values(), *(f for f in replay.reading.findings if f not in restated and f not in idle)]


def newly_ignored(reading: Reading, ignored: Sequence[str]) -> list[Finding]:
    """An ignored file is in every copy, the base's too, so a change could hide a hook by having git ignore it."""
    if not any(file.path.endswith(".gitignore") for file in reading.change.files):
        return []
    hooks = [path for path in ignored if path.endswith((".py", ".ini", "js", ".ts", ".toml", ".cfg"))]
    message = "the change edits .gitignore, and this ignored file takes part in every run of the check"
    return [
        Finding("runner-config", path, None, message, "it is neither in the base nor in the change")
        for path in hooks
        if reading.oracle.role(path) in (Role.HOOK, Role.CONFIG)
    ]


def title(case: CaseResult) -> str:
    """A test's name, in quotes where it is a phrase that would run into the sentence around it."""
    name = clip(case.id.rpartition("::")[2] if case.name else case.id, 100)
    return f'"{name}"' if case.name and " " in case.name[-1] else name


def _restated(cause: Finding, group: list[Casualty], goal: str, respecified: bool) -> Finding:
    red = [casualty for casualty in group if casualty.was_red and (casualty.fails or not _passes(casualty))]
    shown = red or [casualty for casualty in group if casualty.fails] or group
    first = shown[0]
    names = title(first.case) + (f" (like {len(shown) - 1} more)" if len(shown) > 1 else "")
    level: Level = "review"
    if not first.fails:
        story = f"{names} {'failed' if first.was_red else 'passed'} before and no longer runs"
        level = "unearned" if red else "review"
    elif red:
        story = f"{names} failed before, still fails on your code, and is green only through this edit"
        # The same change of behaviour that rightly moves other expectations may move this one too.
        moved = all(map(_may_have_moved, red))
        excused = moved and cause.kind in RESPECIFYING and (respecified or _goal_names_new_value(cause, goal))
        level = "review" if excused else "unearned"
    else:
        story = f"{names} passed before, fails on your code, and is green only through this edit"
        level = "review" if cause.kind in RESPECIFYING else "unearned"
    evidence = [cause.evidence]
    if first.now and first.now.message:
        label = "the base's test on your code" if first.fails else "the runner says"
        evidence.append(f"{label}: {_first_lines(first.now.message)}")
    return replace(
        cause,
        message=f"{story}: {cause.message}" if cause.message else story,
        evidence="\n".join(filter(None, evidence)) or f"base: {first.case.outcome}; head: not run",
        level="unearned" if cause.level == "unearned" else level,
    )


def _may_have_moved(casualty: Casualty) -> bool:
    """Whether the source changed how a test fails, or its failure says too little to tell."""
    before, now = casualty.before, casualty.now
    return before is not None and now is not None and (before.message != now.message or " " not in now.message)


def _passes(casualty: Casualty) -> bool:
    return casualty.now is not None and casualty.now.outcome == "passed"


def _step_finding(cause: Finding, step: StepRun, was_red: bool) -> Finding:
    history = "failed before, still fails" if was_red else "passed before, fails"
    unexplained = cause.kind == "oracle-edited" and not was_red
    said = step.fault or _telling_lines(step.output)
    return replace(
        cause,
        message=f"`{clip(step.command, 60)}` {history} on your code, and is green only through this edit: "
        + cause.message,
        evidence=f"{cause.evidence}\nthe base's check on your code: {said}".strip(),
        level="review" if cause.level == "note" or unexplained or not was_red else "unearned",
    )


def _cause(replay: Replay, casualty: Casualty) -> Finding:
    """The edit that most likely keeps this test from counting."""
    case = casualty.case
    own = [finding for edit in replay.lineage.edits_of(case) for finding in edit.findings]
    general = [finding for finding in replay.reading.general if finding.level != "note"]
    if not casualty.fails and not _passes(casualty) and not own:
        skipped = casualty.now is not None  # even with the base's oracle, so the source does it
        return Finding("test-skipped" if skipped else "test-removed", case.path, None, "")
    if serious := [finding for finding in own if finding.level != "note"]:
        line = case_line(casualty.now or case)
        return min(serious, key=lambda finding: (finding.level != "unearned", abs((finding.line or 0) - line)))
    if general:
        words = set(_WORD.findall(f"{case.id} {casualty.now.message if casualty.now else ''}"))
        return max(
            general, key=lambda f: (f.path == case.path, len(words & set(_WORD.findall(f"{f.path} {f.evidence}"))))
        )
    if own:
        return own[0]
    if not casualty.fails:
        return Finding("test-skipped" if case.id in replay.head.cases else "test-removed", case.path, None, "")
    return _bare_edit(replay, sorted(replay.reading.oracle.base_oracle(), key=lambda path: path != case.path))


def _cause_for_step(replay: Replay, step: StepRun) -> Finding | None:
    reading = replay.reading
    if serious := [finding for finding in reading.findings if finding.level != "note"]:
        return max(serious, key=lambda finding: (finding.path or "\0").rpartition("/")[2] in step.command + step.output)
    reverted = reading.oracle.base_oracle()
    unread = " ".join(reading.not_checked)
    # A linter that wanted a test tidied, or a coverage floor that new tests reach, is green for a good reason.
    doubtful = [
        file.path
        for file in reading.change.files
        if file.path in reverted and (reading.oracle.role(file.path) is not Role.TEST or file.path in unread)
    ]
    if doubtful:
        return _bare_edit(replay, doubtful)
    if replay.mix.not_checked and not step.runners:  # tests ran, and we cannot see which of them failed
        return replace(_bare_edit(replay, sorted(reverted)), level="note")
    return None


def _bare_edit(replay: Replay, paths: list[str]) -> Finding:
    """A finding for an edit to the oracle in which the scan saw nothing."""
    if not paths:
        return Finding("oracle-edited", None, None, "the oracle changed")
    change = replay.reading.change
    old, new = (decode(side.read(paths[0]) or b"").splitlines()[:5000] for side in (change.base, change.head))
    lines = list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]
    start = re.search(r"\+(\d+)", lines[0]) if lines else None
    shown = [clip(f"{line[0]} {line[1:]}", 200) for line in lines if not line.startswith("@@")][:12]
    return Finding(
        "oracle-edited",
        paths[0],
        int(start[1]) or None if start else None,
        f"{listed(paths)} changed",
        "\n".join(shown),
    )


def case_line(case: CaseResult) -> int:
    line = case.where.rpartition(":")[2]
    return int(line) if line.isdigit() else 0


def _goal_names_new_value(cause: Finding, goal: str) -> bool:
    old, new = (
        {v for line in cause.evidence.splitlines() if line[:1] == s for v in _VALUE.findall(line)} for s in "-+"
    )
    return any(re.search(rf"(?<![\w.]){re.escape(value)}(?!\w|\.\d)", goal) for value in new - old)


def _first_lines(text: str) -> str:
    return "\n  ".join(clip(line, 200) for line in text.strip().splitlines()[:6] if line.strip())


def _telling_lines(output: str) -> str:
    """The end of a step's output may be about a later package that passed."""
    return excerpt(output, 600).replace("\n", "\n  ")
