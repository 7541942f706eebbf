from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from truegreen.api.worker import worker_for
from truegreen.cli import options
from truegreen.core.errors import CheckError, TruegreenError, UsageError
from truegreen.core.text import count, duration
from truegreen.core.verdict import SCHEMA
from truegreen.evidence import evidence
from truegreen.judge import baseline
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.confinement import write_hints
from truegreen.masking import Masker
from truegreen.reports.terminal import Terminal
from truegreen.runners.detect import with_check
from truegreen.runners.results import CheckRun
from truegreen.settings import Settings
from truegreen.settings.resolve import resolve_settings
from truegreen.workspace.context import RunContext
from truegreen.workspace.disk import state_home
from truegreen.workspace.folder import FolderFiles
from truegreen.workspace.git import Repo, as_line, git
from truegreen.workspace.projects import Workspace
from truegreen.workspace.sandbox import bubblewrap
from truegreen.workspace.sandbox.choice import choose


def configure(parser: ArgumentParser) -> None:
    options.add_to(parser, "--check")
    options.add_agent(parser)
    options.add_json(parser)


def execute(args: Namespace) -> int:
    terminal, rows = Terminal(), list[dict[str, object]]()
    subjects: dict[str, Callable[[Namespace], str]] = {
        "git": _git,
        "check": _check,
        "agent": _agent,
        "sandbox": _sandbox,
        "state": _state,
    }
    for name, examine in subjects.items():
        try:
            ok, detail = True, examine(args)
        except (TruegreenError, OSError) as error:
            ok, detail = False, str(error)
        is_new = all(row["detail"] != detail for row in rows)  # one missing repository stops several subjects
        rows.append({"name": name, "ok": ok, "detail": detail})
        if is_new and not args.json:
            summary, _, more = detail.partition("\n")
            terminal.line(("ok     ", "earned") if ok else ("problem", "red"), f" {name:8}{summary}")
            terminal.block(more, indent=18)
    if args.json:
        options.print_json({"schema": SCHEMA, "checks": rows})
    return 0 if all(row["ok"] for row in rows) else 2


def _resolved_settings(args: Namespace) -> tuple[Repo, Settings, str]:
    repo = Repo.find()
    return repo, *resolve_settings(repo.folder, FolderFiles(repo.root), **options.keywords(args))


def _git(args: Namespace) -> str:
    version, repo = as_line(git("--version", cwd=Path("/"))), Repo.find()
    return f"{version}; {repo.root} at {repo.commit()[:10]}"


def _check(args: Namespace) -> str:
    repo, settings, folder = _resolved_settings(args)
    settings, folder = with_check(repo, settings, folder)
    with Workspace(repo) as workspace:
        tree = workspace.store.working_tree()
        checker = CheckRunner(
            RunContext.create(workspace, tree, commit=repo.commit(), folder=folder, settings=settings), lambda _: None
        )
        run = baseline.Baseline(checker, tree).result()
        baseline.require_start(checker.context, run)
        if hints := write_hints(checker.context, run):
            raise CheckError(hints[0] + _failure_details(run))
    check = " && ".join(settings.check)
    if fault := _fault(run, settings):
        raise CheckError(f"`{check}` cannot be judged: {fault}{_failure_details(run)}")
    if run.cases and all(case.outcome == "broken" for case in run.cases.values()):
        raise CheckError(f"`{check}` loads none of the tests; is it the right command?{_failure_details(run)}")
    read = f"{count(len(run.cases), 'test')}, {len(run.failures)} failing" if run.cases else "judged by exit status"
    seconds = duration(run.seconds)
    return (
        f"`{check}` is {'green' if run.green else 'red'} in a private copy ({read}, {seconds}){_failure_details(run)}"
    )


def _fault(run: CheckRun, settings: Settings) -> str | None:
    """Why the run's result says nothing about the project's tests, if so."""
    if any(step.timed_out for step in run.steps):
        return f"it did not end within {duration(settings.check_timeout)}; raise `check_timeout`"
    if settings.junit and not run.cases:
        return "; ".join(run.not_checked) or f"no test results were found in {', '.join(settings.junit)}"
    return None if run.failures else next((step.fault for step in run.steps if step.fault), None)


def _failure_details(run: CheckRun) -> str:
    """Return the evidence of a red run, so that the user can tell a set-up error from a real failure."""
    return "" if run.green else "\n" + Masker.at()(evidence(run, limit=700))


def _agent(args: Namespace) -> str:
    settings = _resolved_settings(args)[1]
    try:
        agent = worker_for(settings, None)
    except TruegreenError as error:
        raise UsageError(f"{error}\n`verify` and `scan` work without one.") from error
    return (
        f"the command `{settings.agent_cmd}` (not run)"
        if settings.agent_cmd
        else f"{agent.name} is installed (its login is not tried)"
    )


def _sandbox(args: Namespace) -> str:
    backend, reasons = choose(_resolved_settings(args)[1])
    sealing = bubblewrap.find(offline=True)
    advice = bubblewrap.apparmor_advice() if isinstance(sealing, str) else None
    if not backend:
        lines = [f"none, so commands can do whatever you can: {reasons}"]
    else:
        sealed = f"--sealed will not work: {sealing}" if isinstance(sealing, str) else "--sealed will work"
        summary = f"{backend.traits.name} confines the agent and the check"
        gaps = backend.traits.gaps
        lines = [f"{summary}, in part", f"It leaves this open: {gaps}", sealed] if gaps else [f"{summary}; {sealed}"]
    return "\n".join([*lines, advice] if advice else lines)


def _state(args: Namespace) -> str:
    state_home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return f"records and copies go in {state_home()}"
