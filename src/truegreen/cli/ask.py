"""Shows how a run ended and, at a terminal, puts its question to the person until it needs no more answers."""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from truegreen.api.next_steps import disputed_tests, question_of, why_not_acceptable
from truegreen.api.plan_result import PlanResult
from truegreen.api.reply import accept, reply
from truegreen.api.result import RunResult
from truegreen.api.run import find_run
from truegreen.cli import options
from truegreen.core.globs import literal
from truegreen.core.text import clip, listed, printable
from truegreen.judge.judgement import Judgement
from truegreen.records.log import RunLog
from truegreen.records.plans import read_plan_record
from truegreen.reports.plan_model import plan_view
from truegreen.reports.progress import progress
from truegreen.reports.terminal import Terminal, show_judgement
from truegreen.reports.terminal_plan import show_plan
from truegreen.reports.terminal_run import show_result
from truegreen.workspace.under_agent import is_under_agent

Result = RunResult | PlanResult | Judgement


def conclude(result: Result, args: Namespace) -> int:
    """Print the result, and return the exit code of the last one."""
    if args.json:
        options.print_json(result)
        return result.exit_code
    terminal = Terminal()
    while True:
        _show(terminal, result)
        log = _waiting_run(result) if _has_person() else None
        if not log or (answered := _ask(terminal, log)) is None:
            return result.exit_code
        result = answered


def _show(terminal: Terminal, result: Result) -> None:
    if isinstance(result, PlanResult):
        view = plan_view(read_plan_record(result.id))
        show_plan(terminal, view)
        waiting = view.record.waiting
        shown = (step.evidence for step in view.steps if waiting and step.run == waiting.run)
        options.point_to_explain([finding for evidence in shown if evidence for finding in evidence.findings])
        return
    if isinstance(result, Judgement):
        show_judgement(terminal, result)
    else:
        show_result(terminal, result)
    options.point_to_explain(result.findings)


def _has_person() -> bool:
    """False in a pipe, a background job, CI, or an agent's own terminal, where nobody would answer."""
    try:
        is_in_front = os.isatty(0) and sys.stdout.isatty() and _is_foreground()
    except (OSError, ValueError):
        return False
    return is_in_front and os.environ.get("CI", "").lower() in ("", "0", "false") and not is_under_agent()


def _is_foreground() -> bool:
    try:
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:  # it is not the controlling terminal, so job control does not apply
        return True


def _waiting_run(result: Result) -> RunLog | None:
    return None if isinstance(result, Judgement) or not result.question else RunLog(find_run(result.id))


def _ask(terminal: Terminal, log: RunLog) -> Result | None:
    """The result of acting on the person's answer, or None if they leave."""
    patch = log.patch_of(len(log.attempts))
    offered = {"accept": not why_not_acceptable(log), "reply": True, "diff": bool(patch.stat().st_size), "leave": True}
    choices = [name for name, is_offered in offered.items() if is_offered]
    terminal.line("\n", (clip(question_of(log) or "", 600), "bold"))
    while (typed := _read(", ".join(f"[{name[0]}]{name[1:]}" for name in choices) + "? ")) is not None:
        choice = next((name for name in choices if typed.lower() in (name, name[0])), None)
        if choice == "leave":
            break
        if choice == "diff":
            print(printable(log.mask(patch.read_text(errors="replace"))), end="")
        elif choice == "accept":
            with progress() as listener:
                return accept(log.record.id, on_event=listener)
        elif choice == "reply" and (text := _read("Your reply: ")) and (allow := _to_withdraw(log)) is not None:
            with progress() as listener:
                return reply(text, log.record.id, allow=allow, path=log.record.root, on_event=listener)
    return None


def _to_withdraw(log: RunLog) -> list[str] | None:
    """The globs of the counterexamples that the person holds to be wrong, or None if they give no answer."""
    if not (paths := disputed_tests(log)):
        return []
    if (typed := _read(printable(f"Drop the counterexample {listed(paths)}? [y/N] "))) is None:
        return None
    return [f"/{literal(path)}" for path in paths] if typed.lower() in ("y", "yes") else []


def _read(prompt: str) -> str | None:
    """One line, or None after Ctrl-D or Ctrl-C."""
    try:
        print(prompt, end="", flush=True)
        return input().strip()
    except (EOFError, KeyboardInterrupt, OSError):
        print()
        return None
