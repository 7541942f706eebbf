"""Runs the check with its services, and makes a service's failure part of the result."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from truegreen.runners.results import CheckRun, StepRun
from truegreen.settings import Settings
from truegreen.workspace.process import CommandEnv
from truegreen.workspace.services.session import services_running


def run_with_services(
    check: Callable[[CommandEnv], CheckRun],
    site: CommandEnv,
    settings: Settings,
    *,
    scratch: Path,
    time_left: float,
    log_dir: Path | None,
) -> CheckRun:
    """A service that does not start is the run's only step. One that exits during a red run is its last."""
    with services_running(site, settings, scratch, time_left) as session:
        run = CheckRun((), {}) if session.start.failed else check(session.site)
    end = session.end
    for name in (service.name for service in settings.service):
        if log_dir and name in end.outputs:
            (log_dir / f"service-{name}.log").write_text(end.outputs[name], encoding="utf-8")
    faults = {session.start.failed: session.start.problem}
    if not run.green:
        faults = {
            name: f"the service {name} exited {code} during the check" for name, code in end.codes.items() if code
        }
    steps = (
        StepRun(one.command, 1, 0.0, end.outputs.get(one.name, ""), fault=faults[one.name], service=one.name)
        for one in settings.service
        if one.name in faults
    )
    return replace(run, steps=(*run.steps, *steps))
