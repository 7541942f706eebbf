"""A plan in a terminal, task by task: its closing summary, and its state for `show`."""

from __future__ import annotations

from truegreen.core.text import clip, duration
from truegreen.reports.plan_model import PlanView, TaskView, tally
from truegreen.reports.terminal import Terminal, show_evidence
from truegreen.reports.terminal_run import show_next_steps

_STYLES = {"accepted": "earned", "open": "note", "done": "note", "running": "bold", "error": "red"}
_STYLES |= dict.fromkeys(("unproven", "blocked", "parked", "interrupted"), "review")


def style_of(state: str) -> str:
    return _STYLES.get(state, state)


def show_plan(terminal: Terminal, view: PlanView, *, details: bool = False) -> None:
    """With `details`, also each task's run and what it used."""
    record = view.record
    if details:
        terminal.line(("Plan   ", "bold"), f"{view.name} in {record.root}, with {record.agent}")
        terminal.line(("Check  ", "bold"), " && ".join(view.check) or "none yet")
    terminal.line()
    for step in view.steps:
        _show_task(terminal, step, max((len(one.state) for one in view.steps), default=0), details=details)
    terminal.line()
    terminal.line((view.state.upper(), style_of(view.state)), f"  {clip(view.reason, 1000)}")
    waiting = next((step for step in view.steps if record.waiting and step.run == record.waiting.run), None)
    if waiting and waiting.evidence and record.outcome and not details:
        show_evidence(terminal, waiting.evidence)
    facts = [tally(task.state for task in view.tasks) or "no tasks", duration(view.seconds)]
    facts += [] if view.cost is None else [f"${view.cost:.2f}"]
    terminal.line(f"\nPlan {record.id}: {'; '.join(facts)}.")
    if delivery := view.delivery:
        terminal.line(delivery)
    for note in view.notes:
        terminal.line(f"{note[0].upper()}{note[1:]}.")
    show_next_steps(terminal, view.next_steps)


def _show_task(terminal: Terminal, step: TaskView, width: int, *, details: bool) -> None:
    state = (f"{step.state:{width}}", style_of(step.state))
    terminal.line(f"{step.number or '':>3}  ", state, f"  {clip(step.title, 100)}")
    indent = " " * (width + 7)
    if step.reason and (details or step.state != "earned"):
        terminal.line(indent, clip(step.reason, 300))
    if details and step.run:
        terminal.line(indent, (", ".join([f"run {step.run.rpartition('-')[2]}", *step.facts]), "note"))
