"""A run, a plan or a verification as one HTML page, which runs no script and loads nothing."""

from __future__ import annotations

import time
from pathlib import Path

from truegreen import __version__
from truegreen.core.text import duration
from truegreen.reports.html import render
from truegreen.reports.model import MAX_LAST_DIFF_LINES, MOST_TESTS, Diff, Report, diff_view, dollars, grid
from truegreen.reports.plan_model import PlanView, TaskView, tally


def page(report: Report) -> bytes:
    return render(
        "truegreen.reports",
        "report.html",
        report=report,
        last=report.steps[-1].judgement if report.steps else None,
        grid=list(grid(report.steps).items()),
        most_tests=MOST_TESTS,
        **_frame(report.verdict, report.title, report.started),
    )


def plan_page(view: PlanView) -> bytes:
    record = view.record
    facts = {"Tasks": tally(task.state for task in view.tasks), "Agent": ", ".join(view.agents)}
    facts |= {"Time": duration(view.seconds), "Cost": dollars(view.cost)}
    facts |= {"Branch": record.to_branch} if record.to_branch else {}
    max_lines = MAX_LAST_DIFF_LINES // max(sum(bool(step.log) for step in view.steps), 1)
    return render(
        "truegreen.reports",
        "plan.html",
        view=view,
        facts=facts,
        steps=[(step, *_details(step, max_lines)) for step in view.steps],
        **_frame(view.state, f"{Path(record.root).name} · plan {record.id}", record.started),
    )


def _details(step: TaskView, max_lines: int) -> tuple[str, list[str], Diff | None]:
    """A task's text, the replies to it, and its change, with secrets masked."""
    if not (log := step.log):
        return "", [], None
    patch = log.patch_of(len(log.attempts))
    diff = diff_view(patch.read_bytes(), step.judgement, max_lines, 1, {}) if patch.exists() else None
    return log.mask((log.record.goal, [reply.text for reply in log.record.replies], diff))


def _frame(state: str, title: str, started: float) -> dict[str, str]:
    """The values for the page around every report."""
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(started))
    return {"state": state, "title": title, "started": when, "version": __version__}
