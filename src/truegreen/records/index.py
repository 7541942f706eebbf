"""Finds recorded runs and verifications, and removes them on request."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

from truegreen.core.errors import UsageError
from truegreen.records.log import DamagedError, is_running, read_record, runs_home
from truegreen.records.model import RunRecord
from truegreen.records.plans import folder_of, plan_records
from truegreen.records.verifications import Verification, read_verification, verifications, verifications_home
from truegreen.workspace.disk import remove
from truegreen.workspace.projects import clear, homes
from truegreen.workspace.undo import MANIFEST, read_manifest


def records(root: Path | None) -> list[RunRecord]:
    """The runs of one repository, or of all, oldest first. One that cannot be read is skipped."""
    found = []
    for path in runs_home().glob("*/run.json"):
        with contextlib.suppress(UsageError):
            found.append(read_record(path.parent))
    return sorted((r for r in found if root is None or r.root == str(root)), key=lambda record: record.started)


def damaged(root: Path | None) -> list[Path]:
    """The folders of the runs that `records` skips because they are damaged, oldest first."""
    found = []
    for origin in sorted(runs_home().glob("*/origin")):
        with contextlib.suppress(UsageError, FileNotFoundError):
            try:
                if (root is None or origin.read_bytes() == os.fsencode(root)) and origin.with_name("run.json").exists():
                    read_record(origin.parent)
            except DamagedError:
                found.append(origin.parent)
    return found


def find_run(run_id: str) -> RunRecord:
    """The run with this id, or the only one whose id starts or ends with it."""
    matches = _matching(runs_home(), run_id)
    if len(matches) != 1:
        raise UsageError(f"{run_id!r} matches {len(matches) or 'no'} runs; `truegreen runs --all` lists them")
    return read_record(matches[0])


def _matching(home: Path, part: str) -> list[Path]:
    return [path for path in home.glob("*") if part and (path.name.startswith(part) or path.name.endswith(part))]


def find_record(part: str) -> RunRecord | Verification:
    """The run or verification with this id, or the only one whose id starts or ends with it."""
    runs, verified = _matching(runs_home(), part), _matching(verifications_home(), part)
    if (matches := len(runs) + len(verified)) != 1:
        raise UsageError(f"{part!r} matches {matches or 'no'} records; `truegreen report --list` shows this project's")
    return read_record(runs[0]) if runs else read_verification(verified[0])


def latest(root: Path) -> RunRecord:
    """Return the newest run. Raises if it is damaged, so that an older run is not resumed or applied instead."""
    found = records(root)
    for folder in reversed(damaged(root)):
        if not found or (folder / "origin").stat().st_mtime > found[-1].started:
            return read_record(folder)
    if found:
        return found[-1]
    raise UsageError("this repository has no runs yet")


def backup_of(record: RunRecord) -> Path:
    """The folder that holds what the run's change overwrote."""
    return runs_home() / record.id / "undo"


def has_files_to_undo(record: RunRecord) -> bool:
    """Whether some of the run's change may be in the checkout, even if a kill kept that out of its record."""
    return (backup_of(record) / MANIFEST).exists() and not read_manifest(backup_of(record)).undone


def last_delivered(root: Path) -> RunRecord:
    """The run whose change was last written to this checkout, even if that has been undone, or put on a branch."""
    found = records(root)
    marks = [(backup_of(record) / MANIFEST, record) for record in found]
    marks += [(runs_home() / record.id / "run.json", record) for record in found if record.committed]
    if not (times := [(path.stat().st_mtime_ns, record) for path, record in marks if path.exists()]):
        raise UsageError("there is nothing to undo: no recorded run has saved files for this repository")
    return max(times, key=lambda pair: pair[0])[1]


def state_of(record: RunRecord) -> str:
    """The verdict, or else "running", "error" or "interrupted"."""
    if record.outcome:
        return record.outcome.verdict
    return "running" if is_running(record.id) else "error" if record.error else "interrupted"


class Cleaned(NamedTuple):
    projects: int
    runs: int
    busy: list[Path]


def clean(root: Path | None, *, runs: bool) -> Cleaned:
    """Remove the copies of one repository, or of all. With `runs`, their records and snapshots go too."""
    cleared: list[Path] = []
    busy: list[Path] = []
    for origin, _ in homes():
        if root in (None, origin):
            (cleared if clear(origin, snapshots=runs) else busy).append(origin)
    to_remove = [runs_home() / record.id for record in records(root) if Path(record.root) not in busy] if runs else []
    to_remove += [folder for folder in damaged(root) if not is_running(folder.name)] if runs else []
    for folder in to_remove:
        remove(folder)
    for plan in plan_records(root) if runs else ():
        if Path(plan.root) not in busy:
            remove(folder_of(plan.id))
    for verification in verifications(root) if runs else ():
        remove(verification.folder)
    return Cleaned(len(cleared), len(to_remove), busy)
