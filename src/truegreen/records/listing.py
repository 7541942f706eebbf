"""A repository's records as a person chooses among them: a plan takes the place of its tasks' runs."""

from __future__ import annotations

from pathlib import Path

from truegreen.records import index
from truegreen.records.model import RunRecord
from truegreen.records.plans import PlanRecord, plan_records
from truegreen.records.verifications import Verification, verifications


def runs_and_plans(root: Path | None) -> list[RunRecord | PlanRecord]:
    """Oldest first. A plan is as new as its newest run."""
    return [record for _, record in _dated(root)]


def all_records(root: Path) -> list[RunRecord | PlanRecord | Verification]:
    """With the verifications too, oldest first."""
    dated: list[tuple[float, RunRecord | PlanRecord | Verification]] = [*_dated(root)]
    dated += [(one.started, one) for one in verifications(root)]
    return [record for _, record in sorted(dated, key=lambda pair: pair[0])]


def _dated(root: Path | None) -> list[tuple[float, RunRecord | PlanRecord]]:
    found: dict[str, tuple[float, RunRecord | PlanRecord]] = {one.id: (one.started, one) for one in plan_records(root)}
    for run in index.records(root):
        key = run.task.plan if run.task and run.task.plan in found else run.id
        found[key] = (run.started, found[key][1] if key != run.id else run)
    return sorted(found.values(), key=lambda pair: pair[0])
