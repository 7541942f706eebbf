"""Progress on standard error: one live line in a terminal, plain lines when piped."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Iterator

from truegreen.core.errors import UsageError
from truegreen.core.events import Event, Listener
from truegreen.core.text import clip, duration, printable
from truegreen.records.plans import read_plan_record
from truegreen.reports.plan_model import tally

ACTIVITY_EVERY = 1.0  # seconds between plain lines on what the agent is doing


class _Clock:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._task = ""
        self.plan = ""  # in a plan, its state so far

    def follow(self, event: Event) -> None:
        """Take in the state of the plan, when one of its tasks starts or ends."""
        if event.kind != "task" or not event.plan:
            return
        with contextlib.suppress(UsageError, OSError):
            record = read_plan_record(event.plan)
            running = next((step.number for step in record.tasks if step.state == "running"), 0)
            self._task = f"task {running}/{len(record.tasks)} " if running else ""
            if record.whole and record.whole.state == "running":
                self._task = "whole plan "
            self.plan = tally(step.state for step in record.tasks)

    def describe(self, event: Event) -> str:
        facts = [duration(time.monotonic() - self._started)]
        facts += [] if event.cost is None else [f"${event.cost:.2f}"]
        step = {"activity": "generate: ", "generate": "generate: ", "check": "check: "}.get(event.kind, "")
        attempt = f"attempt {event.attempt} " if event.attempt else ""
        task = "" if event.kind == "task" else self._task
        return f"[{' '.join(facts)}] {task}{attempt}{step}{printable(clip(event.text, 400))}"


@contextlib.contextmanager
def progress() -> Iterator[Listener]:
    live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    with (_live if live else _plain)(_Clock()) as listener:
        yield listener


@contextlib.contextmanager
def _plain(clock: _Clock) -> Iterator[Listener]:
    last_activity = 0.0

    def listen(event: Event) -> None:
        nonlocal last_activity
        if event.kind == "activity":
            if time.monotonic() - last_activity < ACTIVITY_EVERY:
                return
            last_activity = time.monotonic()
        clock.follow(event)
        so_far = f" [{clock.plan}]" if event.kind == "task" else ""
        with contextlib.suppress(OSError):  # a closed pipe must not end the run
            print(clock.describe(event) + so_far, file=sys.stderr, flush=True)

    yield listen


@contextlib.contextmanager
def _live(clock: _Clock) -> Iterator[Listener]:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    console = Console(stderr=True)
    current = Event("check", "starting")

    def status() -> Text:
        lines = [clock.describe(current), *([f"Tasks: {clock.plan}"] if clock.plan else [])]
        return Text("\n".join(lines), style="cyan", no_wrap=True, overflow="ellipsis")

    def listen(event: Event) -> None:
        nonlocal current
        clock.follow(event)
        if event.kind in ("notice", "verdict", "wait", "task"):
            console.print(Text(clock.describe(event), style="bold" if event.kind == "task" else ""))
        if event.kind == "task":
            current = Event("check", "starting", cost=event.cost)
        elif event.kind not in ("notice", "verdict"):
            current = event

    with Live(console=console, get_renderable=status, transient=True, refresh_per_second=8):
        yield listen
