"""Runs a truegreen command in a forked process, and signals it at a chosen step.

A step is a moment just before the command starts a process, or writes, renames or removes a file. Its phase is read
from the call stack. Forking saves the imports, which are much of the cost of a short command.
"""

import contextlib
import gc
import importlib
import itertools
import json
import multiprocessing
import os
import signal
import sys
import threading
import time
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from truegreen.cli import main

PATIENCE = 300
SIGNALS = {"SIGKILL": signal.SIGKILL, "SIGTERM": signal.SIGTERM, "Ctrl-C": signal.SIGINT}
# The innermost of these on the stack gives the phase. Each is a module of truegreen, or a function in one.
PHASES = {
    "start": ("cli.boundary",),
    "plan": ("api.plan_driver", "api.plan_undo"),
    "answering": ("api.reply:_record_reply", "api.reply:_record_accepted"),
    "run": ("api.drive",),
    "base": ("judge.baseline",),
    "agent": ("loop.generate",),
    "judge": ("judge.pipeline",),
    "challenge": ("judge.stages.challenge",),
    "applying": ("api.deliver",),
    "committing": ("api.commit:commit_on_branch",),
    "moving the branch": ("workspace.branch:_move",),
    "undoing": ("api.run:_undo",),
    "writing": ("workspace.placing:place_all",),
    "ticking": ("api.plan_file:tick", "api.plan_file:untick"),
}
_PHASE_OF = {f"truegreen.{place}": phase for phase, places in PHASES.items() for place in places}
_STEPS = frozenset(("subprocess.Popen", "open", "os.rename", "os.remove", "os.rmdir", "os.symlink"))
_WRITING = os.O_WRONLY | os.O_RDWR


class Moment(NamedTuple):
    phase: str
    step: int  # of that phase, from 0
    delay: float  # seconds after that step begins
    how: str


class Ended(NamedTuple):
    code: int
    said: str
    steps: list[tuple[str, float]]  # the phase and the time of each, if there was no moment to wait for
    landed: str | None  # the phase in which the signal was sent


def phase_of(frame: FrameType | None) -> str:
    while frame:
        module = frame.f_globals.get("__name__")
        if phase := _PHASE_OF.get(f"{module}:{frame.f_code.co_name}") or _PHASE_OF.get(module):
            return phase
        frame = frame.f_back
    return "start"


class _Watcher:
    def __init__(self, moment: Moment | None, note: Path) -> None:
        self.steps: list[tuple[str, float]] = []
        self.is_done = False
        self._moment, self._note, self._count = moment, note, itertools.count()

    def hear(self, event: str, args: tuple) -> None:
        if self.is_done or event not in _STEPS or threading.current_thread() is not threading.main_thread():
            return
        if event == "open" and (isinstance(args[0], int) or not args[2] & _WRITING):
            return
        phase = phase_of(frame := sys._getframe(1))
        if not self._moment:
            self.steps.append((phase, time.monotonic()))
        elif phase == self._moment.phase and next(self._count) == self._moment.step:
            self.is_done = True
            if not self._moment.delay:
                self._send(0, frame)
                return
            signal.signal(signal.SIGALRM, self._send)
            signal.setitimer(signal.ITIMER_REAL, self._moment.delay)

    def _send(self, _: int, frame: FrameType | None) -> None:
        self._note.write_text(json.dumps({"landed": phase_of(frame)}))
        # A terminal sends Ctrl-C to the whole foreground group.
        (os.killpg if self._moment.how == "Ctrl-C" else os.kill)(os.getpid(), SIGNALS[self._moment.how])


def _command(args: tuple[str, ...], root: Path, env: dict[str, str], moment: Moment | None) -> None:
    os.setsid()
    os.chdir(root)
    os.environ.update(env)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores Ctrl-C
    said = os.open(root.with_name("said"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    for number, file in enumerate((os.open(os.devnull, os.O_RDONLY), said, said)):
        os.dup2(file, number)
    watcher = _Watcher(moment, root.with_name("note"))
    sys.addaudithook(watcher.hear)
    code = main(list(args))
    signal.setitimer(signal.ITIMER_REAL, 0)
    watcher.is_done = True
    if not moment:
        note = {"steps": [*watcher.steps, ("", time.monotonic())], "modules": list(sys.modules)}
        root.with_name("note").write_text(json.dumps(note))
    sys.exit(code)


def call(args: tuple[str, ...], root: Path, env: dict[str, str], moment: Moment | None = None) -> Ended:
    """Run the command in `root`. It leaves the files `said` and `note` beside that folder."""
    root.with_name("note").unlink(missing_ok=True)
    process = multiprocessing.get_context("fork").Process(target=_command, args=(args, root, env, moment))
    process.start()
    process.join(PATIENCE)
    process.kill()
    process.join()
    note = {}
    with contextlib.suppress(FileNotFoundError):
        note = json.loads(root.with_name("note").read_text())
    for name in note.get("modules", ()):  # for the next fork
        if name not in sys.modules:
            importlib.import_module(name)
    gc.freeze()
    return Ended(process.exitcode, root.with_name("said").read_text(), note.get("steps", []), note.get("landed"))
