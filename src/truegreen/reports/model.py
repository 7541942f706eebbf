"""The contents of a report, built from the record of a run or of a verification."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from truegreen.api.next_steps import NextStep, next_steps
from truegreen.core.quoting import plain
from truegreen.core.text import count, duration
from truegreen.core.verdict import Finding
from truegreen.judge.judgement import MOST_ROWS, Judgement, challenge_totals
from truegreen.masking import Masker
from truegreen.records import index
from truegreen.records.log import RunLog
from truegreen.records.model import Attempt, RunRecord, agents_of
from truegreen.records.verifications import Verification
from truegreen.reports.diff import Line, files_of, lines_of
from truegreen.reports.formatting import challenge_spending

MAX_LAST_DIFF_LINES = 25_000  # lines of the last diff
MAX_EARLIER_DIFF_LINES = 15_000  # and of all the earlier ones together
MOST_FILES = 500  # of one diff, beside those with findings
MOST_TESTS = 200
_LIMIT_STOPS = ("attempts", "time", "cost", "stalled", "holdout")  # these explain why a run ended, but not its verdict


class FileView(NamedTuple):
    path: str
    note: str
    added: int
    deleted: int
    lines: list[Line]
    elsewhere: list[Finding]  # in this file, but at no line of its diff
    flagged: bool
    same_as: int | None  # the later attempt under which the same diff is shown


class Diff(NamedTuple):
    files: list[FileView]
    unlisted: int


class Step(NamedTuple):
    """An attempt, or the one change of a verification."""

    number: int
    judgement: Judgement | None
    diff: Diff
    attempt: Attempt | None = None
    prompt: str = ""
    message: str = ""


class Report(NamedTuple):
    title: str
    verdict: str  # or, of a run that has none, "running", "error" or "interrupted"
    reason: str
    goal: str
    check: Sequence[str]
    started: float
    facts: dict[str, str]
    steps: list[Step]
    folder: Path
    limits: tuple[str, ...] = ()  # what the report itself leaves out
    replies: tuple[str, ...] = ()
    next_steps: tuple[NextStep, ...] = ()


def build_report(record: RunRecord | Verification) -> Report:
    """Build the report with secrets masked, also in the goal and the diffs, because reports get shared."""
    if isinstance(record, RunRecord):
        log = RunLog(record)
        return log.mask(_of_run(log))
    return Masker(Path(record.root))(_of_verification(record))


def _of_run(log: RunLog) -> Report:
    record, spent = log.record, log.record.spent
    steps: list[Step] = []
    shown: dict[tuple[str, int], int] = {}
    for attempt in reversed(log.attempts):
        number = attempt.number
        max_lines = MAX_EARLIER_DIFF_LINES // (len(log.attempts) - 1) if steps else MAX_LAST_DIFF_LINES
        diff = diff_view(_read(log.patch_of(number)), attempt.judgement, max_lines, number, shown)
        prompt = _read(log.folder_of(number) / "prompt.txt").decode(errors="replace")
        steps.insert(0, Step(number, attempt.judgement, diff, attempt, prompt, plain(attempt.reply.message)))
    aside = sum(bool(step.judgement and step.judgement.set_aside) for step in steps)
    agents = agents_of(record, log.attempts)
    facts = {"Attempts": f"{len(steps)}" + (f" ({aside} set aside)" if aside else ""), "Agent": ", ".join(agents)}
    facts |= {"Time": duration(spent.seconds), "Cost": dollars(spent.cost)}
    if spent.input_tokens is not None:
        facts["Tokens"] = f"{spent.input_tokens:,} in, {spent.output_tokens or 0:,} out"
    facts |= _challenge_facts([step.judgement for step in steps if step.judgement])
    unapplied = f"no: {record.not_applied}" if record.not_applied else "no"
    facts["Applied"] = f"attempt {record.applied}" if record.applied else unapplied
    if record.committed:
        facts["Committed"] = f"{record.committed[:10]} on {record.to_branch}"
    reason = record.outcome.reason if record.outcome else record.error or "the run has no verdict yet"
    last = steps[-1].judgement if steps else None
    if last and record.outcome and record.outcome.stop in _LIMIT_STOPS and last.verdict is record.outcome.verdict:
        facts["Stopped"], reason = reason, last.reason
    title, verdict = f"{Path(record.root).name} · run {record.id}", index.state_of(record)
    check, replies = record.settings.check, tuple(reply.text for reply in record.replies)
    report = Report(title, verdict, reason, record.goal, check, record.started, facts, steps, log.folder)
    return report._replace(replies=replies, next_steps=() if verdict == "running" else next_steps(log))


def _of_verification(record: Verification) -> Report:
    judgement = record.judgement
    facts = {"Base": record.commit[:12], "Head": record.head or "the working tree"}
    facts |= {"Changed": count(len(judgement.files), "file"), "Time": duration(record.seconds)}
    facts |= {} if judgement.cost is None else {"Cost": dollars(judgement.cost)}
    facts |= _challenge_facts([judgement])
    step = Step(1, judgement, diff_view(_read(record.folder / "change.patch"), judgement, MAX_LAST_DIFF_LINES, 1, {}))
    return Report(
        title=f"{Path(record.root).name} · verification {record.id}",
        verdict=judgement.verdict,
        reason=judgement.reason,
        goal=record.goal,
        check=record.check,
        started=record.started,
        facts=facts,
        steps=[step],
        folder=record.folder,
        limits=("The diff was too large to keep whole, so its end is missing.",) if record.patch_cut else (),
    )


def _challenge_facts(judgements: Sequence[Judgement]) -> dict[str, str]:
    spent = challenge_spending(*challenge_totals(judgements))
    return {"Of that, the challenge": spent} if spent else {}


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def dollars(cost: float | None) -> str:
    return "not reported" if cost is None else f"${cost:.2f}"


def diff_view(
    patch: bytes, judgement: Judgement | None, max_lines: int, number: int, shown: dict[tuple[str, int], int]
) -> Diff:
    """Lay out a patch, files with findings first. `shown` records the diffs shown in full, to avoid repeats."""
    findings: dict[str | None, list[Finding]] = {}
    for finding in judgement.findings if judgement else ():
        findings.setdefault(finding.path, []).append(finding)
    files = sorted(files_of(patch), key=lambda file: (file.path not in findings, len(file.body) > 50_000))
    most = min(MOST_FILES, max_lines // 10) + sum(file.path in findings for file in files)
    views = []
    for file in files[:most]:
        own, key = findings.get(file.path, []), (file.path, hash(file.body))
        not_run = set(judgement.not_run.get(file.path, ()) if judgement else ())
        same_as = None if own else shown.get(key)
        lines, elsewhere = ([], []) if same_as else lines_of(file, own, max_lines)
        lines = [line._replace(not_run=line.kind == "add" and line.number in not_run) for line in lines]
        if file.body and not same_as and file.body.count(b"\n") <= max_lines:
            shown.setdefault(key, number)
        max_lines = max(max_lines - len(lines), 0)
        views.append(FileView(file.path, file.note, file.added, file.deleted, lines, elsewhere, bool(own), same_as))
    return Diff(views, len(files) - len(views))


def grid(steps: Sequence[Step]) -> dict[str, list[str]]:
    """For each test that failed or changed, its result at the start and after each attempt."""
    start = {row.test: row.base for step in steps if step.judgement for row in step.judgement.replay}
    rows: dict[str, list[str]] = {test: [outcome or "absent"] for test, outcome in start.items()}
    for step in steps:
        judgement = step.judgement
        listed = {row.test: row for row in judgement.replay} if judgement else {}
        whole = judgement is not None and judgement.green is not None and len(listed) < MOST_ROWS
        for test, cells in rows.items():
            if row := listed.get(test):
                edited = row.head == "passed" and row.base_oracle in ("failed", "broken")
                cells.append("edited" if edited else row.head or "absent")
            else:  # a judgement lists every failure and every difference from the start, up to its limit
                cells.append(cells[0] if whole and cells[0] != "failed" else "unknown")
    return dict(sorted(rows.items(), key=lambda row: row[1][-1] == "passed"))
