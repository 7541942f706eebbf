"""A plan as the description of a pull request."""

from __future__ import annotations

from truegreen.core.text import clip, count
from truegreen.records.plans import DELIVERED
from truegreen.reports.markdown import MOST_BYTES, code, prose
from truegreen.reports.plan_model import PlanView, TaskView, tally
from truegreen.reports.pull_request import sections

_LEAST_DETAIL = 2000  # bytes for one task's sections


def plan_description(view: PlanView) -> str:
    """A checklist of the tasks, and then the delivered ones in full, as far as they fit."""
    states = tally(task.state for task in view.tasks)
    parts = ["## Plan", f"From {code(clip(view.name, 200))}: {states}.", f"**{view.state}:** {prose(view.reason, 500)}"]
    parts.append(_checklist(view.steps, MOST_BYTES // 2))
    detailed = [(step, step.log) for step in view.steps if step.log and step.state in DELIVERED and _has_details(step)]
    bytes_left = MOST_BYTES - _size(parts)
    for index, (step, log) in enumerate(detailed):
        rest, heading = len(detailed) - index, f"## {_title(step)}"
        more = [heading, *sections(log, level=3, most_bytes=max(bytes_left // rest, _LEAST_DETAIL))]
        if (bytes_left := bytes_left - _size(more)) < 0:
            parts.append(f"The details of {count(rest, 'more task')} do not fit here; `truegreen report` has them.")
            break
        parts += more
    return "\n\n".join(parts) + "\n"


def _has_details(step: TaskView) -> bool:
    """False for a last step that changed nothing and left nothing unchecked, which its line in the checklist covers."""
    return bool(step.number or (step.judgement and (step.judgement.files or step.judgement.not_checked)))


def _checklist(steps: list[TaskView], most_bytes: int) -> str:
    """Where there are too many, the tasks that are not earned are the ones to stay."""
    lines = {}
    for place, step in sorted(enumerate(steps), key=lambda pair: pair[1].state in ("earned", "done", "open")):
        box = "x" if step.state in (*DELIVERED, "done") else " "
        state = step.state if step.state in ("earned", "done", "open") else f"**{step.state}**"
        why = f", {prose(step.reason, 200)}" if step.reason and step.state != "earned" else ""
        why += f". {step.judgement.challenge_summary}".rstrip() if step.judgement and not _has_details(step) else ""
        line = f"- [{box}] {_title(step)}: {state}{why}" + (f" ({step.commit[:10]})" if step.commit else "")
        if (most_bytes := most_bytes - _size([line])) < 0:
            break
        lines[place] = line
    rest = [f"- and {count(len(steps) - len(lines), 'more task')}"] if len(lines) < len(steps) else []
    return "\n".join([*(lines[place] for place in sorted(lines)), *rest])


def _title(step: TaskView) -> str:
    return f"Task {step.number}: {prose(step.title, 120)}" if step.number else prose(step.title)


def _size(parts: list[str]) -> int:
    return sum(len(part.encode()) + 2 for part in parts)
