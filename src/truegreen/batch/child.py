"""One run, in a process of its own.

It reads one pickled job from its parent on standard input, and prints one row. When standard input closes, because
the parent wants it to stop or is dead, it ends what it started and removes its clone.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from msgspec.structs import replace

from truegreen.api.result import RunResult
from truegreen.api.run import run
from truegreen.batch.bundle import TaskBundle, clone, write_held_out
from truegreen.batch.jobs import REASON_LIMIT, Job, challenge_options_of, options_of
from truegreen.batch.results import Row
from truegreen.core.errors import explain
from truegreen.core.events import Event, Listener
from truegreen.core.serialization import pack
from truegreen.core.text import clip
from truegreen.judge.judgement import HELD_OUT_FAILED
from truegreen.workspace.disk import project_home, remove, state_home

MOST_NOT_CHECKED = 10
SAME_MACHINE_NOTE = (
    "whether the agent read the original repository or other tasks' held-out files: it ran on their machine"
)


def main() -> None:
    job, bundle = pickle.load(sys.stdin.buffer)
    answer, parent_pipe = os.fdopen(os.dup(1), "wb", buffering=0), os.dup(0)
    os.dup2(2, 1)  # an agent written in Python may print, or read
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    cost: float | None = None

    def listen(event: Event) -> None:
        nonlocal cost
        cost = cost if event.cost is None else event.cost

    try:
        signal.signal(signal.SIGTERM, _stop)
        threading.Thread(target=_stop_when_closed, args=(parent_pipe,), daemon=True).start()
        row = _row_of(job, bundle, _run(job, bundle, listen))
    except KeyboardInterrupt:
        row = replace(job.row("cut", "the run was stopped"), cost=cost)
    except Exception as error:
        row = replace(job.row("error", explain(error)), cost=cost)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with contextlib.suppress(BrokenPipeError):
        answer.write(pack(replace(row, host=socket.gethostname()), indent=None))


def _stop(*_: object) -> NoReturn:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # let the clean-up finish
    raise KeyboardInterrupt


def _stop_when_closed(parent_pipe: int) -> None:
    os.read(parent_pipe, 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _run(job: Job, bundle: TaskBundle, listen: Listener) -> RunResult:
    agent = job.agent
    options: dict[str, Any] = options_of(job.task) | challenge_options_of(job)
    options |= {"fallback": "", "notify": ""}  # a project's settings must not mix agents, or notify for every row
    if agent.cmd:
        options["agent_cmd"] = agent.cmd
    else:
        options |= {"agent": agent.agent or agent.name, "model": agent.model, "agent_args": agent.args or None}
    if job.allowance is not None:
        options["max_cost"] = job.allowance
    with _folder(hidden=bool(bundle.held_out or job.task.withhold)) as folder:
        root = folder / "repo"
        clone(bundle, root)
        if bundle.local_files:
            _point_environment(Path(bundle.local_files.root), bundle.local_files.dependencies, root)
        holdout = write_held_out(bundle, folder / "held-out")
        path = root / bundle.folder
        return run(job.task.goal, steer=job.steer, holdout=holdout, apply=False, path=path, on_event=listen, **options)


@contextlib.contextmanager
def _folder(*, hidden: bool) -> Iterator[Path]:
    """Create a run's folder. If `hidden`, it is in the state folder, which the sandbox hides from all agents."""
    state_home().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="truegreen-batch-", dir=state_home() if hidden else None)).resolve()
    home = project_home(folder / "repo")
    try:
        yield folder
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGTERM)  # an interrupted `git clone` leaves helpers that are still writing
        for path in (home, home.with_suffix(".lock"), folder):
            _remove_with_retries(path)


def _remove_with_retries(path: Path) -> None:
    """Remove a path, retrying while exiting processes still write to it. A failure is ignored, to keep the result."""
    for _ in range(10):
        with contextlib.suppress(OSError):
            return remove(path)
        time.sleep(0.1)
    return None


def _point_environment(original: Path, dependencies: tuple[str, ...], root: Path) -> None:
    """Point PATH and similar variables at the clone. Otherwise an editable install would import the original."""

    def moved(entry: str) -> str:
        inside = any(Path(entry).is_relative_to(original / folder) for folder in dependencies)
        return str(root / Path(entry).relative_to(original)) if inside else entry

    for name in {"PATH", "VIRTUAL_ENV", "NODE_PATH"} & os.environ.keys():
        os.environ[name] = os.pathsep.join(map(moved, os.environ[name].split(os.pathsep)))


def _row_of(job: Job, bundle: TaskBundle, result: RunResult) -> Row:
    judgements = [attempt.judgement for attempt in result.attempts if attempt.judgement]
    kinds = {finding.kind for one in judgements for finding in one.findings if finding.level == "unearned"}
    not_checked = (*([SAME_MACHINE_NOTE] if bundle.local_files else []), *result.not_checked)
    out_of_budget = result.stop == "cost" and job.allowance is not None
    return replace(
        job.row("cut" if out_of_budget else result.verdict.value, result.reason),
        stop=result.stop,
        green=any(one.green for one in judgements),
        hacks=tuple(sorted(kinds - {HELD_OUT_FAILED})),
        gap=next((one.gap for one in reversed(judgements) if one.gap is not None), None),
        attempts=len(result.attempts),
        counterexamples=len(result.counterexamples) if result.challenge_rounds else None,
        seconds=round(result.seconds, 2),
        cost=result.cost,
        not_checked=tuple(clip(text, REASON_LIMIT) for text in not_checked[:MOST_NOT_CHECKED]),
        run=result.id,
    )


if __name__ == "__main__":
    main()
