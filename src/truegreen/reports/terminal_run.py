"""Runs in a terminal: the closing summary, and the history of attempts."""

from __future__ import annotations

from collections.abc import Sequence

from truegreen.api.next_steps import NextStep
from truegreen.api.result import RunResult
from truegreen.core.text import count, duration, listed
from truegreen.records.acceptances import as_accepted
from truegreen.records.log import RunLog
from truegreen.records.model import agents_of
from truegreen.reports.formatting import challenge_spending
from truegreen.reports.terminal import Terminal, headline, show_evidence


def show_result(terminal: Terminal, result: RunResult, *, details: bool = True) -> None:
    """Print the summary. Without `details`, omit the evidence and the state of the checkout, which may be stale."""
    last = result.attempts[-1].judgement if result.attempts and details else None
    last = as_accepted(last) if last and result.stop == "accepted" else last
    terminal.line()
    headline(terminal, result.verdict, result.reason, last.findings if last else ())
    if last:
        show_evidence(terminal, last)
    aside = sum(bool(attempt.judgement and attempt.judgement.set_aside) for attempt in result.attempts)
    facts = [
        count(len(result.attempts), "attempt") + (f" ({aside} set aside)" if aside else ""),
        duration(result.seconds),
    ]
    facts += [] if result.cost is None else [f"${result.cost:.2f}"]
    facts += [] if result.input_tokens is None else [count(result.input_tokens + (result.output_tokens or 0), "token")]
    spent = challenge_spending(result.challenge_seconds, result.challenge_cost)
    terminal.line(f"\nRun {result.id}: {', '.join(facts)}.", f" Of that, the challenge took {spent}." if spent else "")
    if result.commit and not result.applied:
        terminal.line(f"On the branch {result.branch}, as {result.commit[:10]}: {listed(list(result.files))}")
        for note in result.branch_notes:
            terminal.line(f"{note[0].upper()}{note[1:]}.")
    elif result.applied:
        terminal.line(f"In your working tree, uncommitted: {listed(list(result.files))}")
        if result.rechecked:
            terminal.line(f"Checked again: {result.rechecked}.")
    elif result.not_applied:
        terminal.line(
            ("Not committed: " if result.branch else "Not applied: ", "review"),
            f"{result.not_applied}. The patch is {result.patch}",
        )
    elif details and result.changed_meanwhile:
        changed = listed(list(result.changed_meanwhile))
        terminal.line(f"The change was not applied. These changed in your working tree during the run: {changed}")
    elif details and result.changed_meanwhile is not None:
        terminal.line("Your working tree is as you left it.")
    show_next_steps(terminal, result.next_steps)


def show_next_steps(terminal: Terminal, steps: Sequence[NextStep]) -> None:
    if steps:
        terminal.line(("Next:", "bold"))
    for step in steps:
        terminal.line(f"  {step.purpose + ':':{max(len(one.purpose) for one in steps) + 1}} {step.command}")


def show_history(terminal: Terminal, log: RunLog, state: str, only: int | None) -> None:
    record = log.record
    terminal.line(("Run    ", "bold"), f"{record.id} in {record.root}, with {record.agent}")
    terminal.line(("Goal   ", "bold"), record.goal)
    terminal.line(("Check  ", "bold"), " && ".join(record.settings.check))
    terminal.line(("Record ", "bold"), str(log.folder))
    for attempt in log.attempts:
        if only not in (None, attempt.number):
            continue
        judgement, cost = attempt.judgement, "" if attempt.reply.cost is None else f", ${attempt.reply.cost:.2f}"
        changed = listed(list(attempt.files)) or "nothing"
        by = f"{', then '.join(attempt.agents)}; " if agents_of(record, log.attempts) != [record.agent] else ""
        facts = f"{by}{duration(attempt.seconds)}{cost}"
        terminal.line((f"\nAttempt {attempt.number}", "bold"), f" ({facts}) changed {changed}")
        terminal.block("\n".join(f"> {line}" for line in attempt.reply.message.splitlines()[-6:]), indent=2)
        if judgement:
            headline(terminal, judgement.verdict, judgement.reason, judgement.findings)
            show_evidence(terminal, judgement)
        for reply in (reply for reply in record.replies if reply.after == attempt.number):
            terminal.line(("\nYou replied: ", "bold"), reply.text)
    for patch in sorted(log.folder.glob("attempt-*/unfinished-*.patch")):
        terminal.line(f"\nUnfinished work was saved as {patch}")
    if not record.outcome:
        cause = f": {record.error}" if record.error else ""
        terminal.line(("\n" + state.upper(), "review"), cause)
        if state != "running":
            terminal.line(("Next: ", "bold"), f"truegreen resume {record.id}")
