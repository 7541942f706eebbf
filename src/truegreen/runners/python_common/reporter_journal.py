"""Writes the journal of a Python test run, and reads which tests to run."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REPORTS = "TRUEGREEN_REPORTS"
_STARTS_TRACE = os.environ.get("TRUEGREEN_PYTHON_TRACE")
# Keep our own references, since tests may patch these or fake the file system.
_write, _getpid, _environ = os.write, os.getpid, os.environ


class Journal:
    """One run's events. While it is open, runs started by tests, in this process or its children, do not report."""

    def __init__(self, runner: str) -> None:
        import json

        self._encode = json.JSONEncoder(ensure_ascii=False).encode
        self._folder = _environ.pop(REPORTS)
        self._pid = _getpid()
        name = f"{runner}-{time.time_ns()}-{self._pid}.jsonl"
        self._file = os.open(os.path.join(self._folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self.only: list[dict[str, Any]] | None = None
        selection = os.path.join(self._folder, "only.json")
        if os.path.exists(selection):
            with open(selection, encoding="utf-8") as file:
                self.only = json.load(file)
        self.added: list[str] = []  # new files, which run in place of whatever the command names
        if os.path.exists(os.path.join(self._folder, "added.txt")):
            self.added = [entry["path"] for entry in self.only or ()]

    def write(self, event: str, **fields: Any) -> None:
        if _getpid() == self._pid:
            _write(self._file, (self._encode({"event": event, **fields}) + "\n").encode("utf-8", "replace"))

    def close(self) -> None:
        self.write("end")
        os.close(self._file)
        _environ[REPORTS] = self._folder


def open_journal(runner: str) -> Journal | None:
    return Journal(runner) if os.path.isdir(_environ.get(REPORTS, "")) else None


def trace_runtime() -> Any:
    """The runtime of the source's markers, in a traced run; None in any other, or if a test started this process."""
    import builtins

    if _STARTS_TRACE and not hasattr(builtins, "_truegreen"):
        import runpy

        runpy.run_path(_STARTS_TRACE)
    runtime = getattr(builtins, "_truegreen", None)
    return runtime if runtime and runtime.test is None else None


class Selection:
    """The tests to run. A name selects all the tests inside it, and a conftest.py selects its folder."""

    def __init__(self, only: list[dict[str, Any]]) -> None:
        self.by_path: dict[str, list[tuple[list[str], str]]] = {}
        for entry in only:
            path = os.path.realpath(entry["path"])
            if os.path.basename(path) in ("conftest.py", "__init__.py") and not entry["name"]:
                path = os.path.dirname(path)
            self.by_path.setdefault(path, []).append((entry["name"], entry["row"]))
        self._folders = tuple(path + os.sep for path in self.by_path if os.path.isdir(path))

    def reaches(self, path: str) -> bool:
        """Whether this file or folder holds a wanted test."""
        path = os.path.realpath(path) + os.sep
        return path.startswith(self._folders) or any((wanted + os.sep).startswith(path) for wanted in self.by_path)

    def rows(self, path: str, name: list[str]) -> set[str]:
        """The wanted rows of a test, where "" is all of them."""
        if path.startswith(self._folders):
            return {""}
        return {row for wanted, row in self.by_path.get(path, ()) if name[: len(wanted)] == wanted}


def describe(error: BaseException, trace: Any = None) -> dict[str, Any]:
    """An exception's message and stack frames, without source code."""
    frames: list[tuple[str, int]] = []
    trace = trace or error.__traceback__
    while trace is not None:
        frames.insert(0, (os.path.abspath(trace.tb_frame.f_code.co_filename), trace.tb_lineno or 0))
        trace = trace.tb_next
    if isinstance(error, SyntaxError) and error.filename:
        frames.insert(0, (os.path.abspath(error.filename), error.lineno or 0))
    message = _message(error)
    for inner in [*getattr(error, "exceptions", ())][:5] if "Group" in type(error).__name__ else [error.__cause__]:
        if inner is not None:
            message += "\nfrom " + _message(inner)
    real = [frame for frame in frames if not frame[0].endswith(">")]
    return {"message": message, "frames": real[:100], "mismatch": isinstance(error, AssertionError)}


def _message(error: BaseException) -> str:
    try:
        text = "\n".join([str(error), *getattr(error, "__notes__", ())])[:20_000]
    except Exception:
        text = ""
    return type(error).__name__ + (": " + text if text else "")


def describe_text(text: str) -> dict[str, Any]:
    """The message and stack frames of a traceback that Python or pytest printed."""
    import re

    places = re.findall(r'File "(.+?)", line (\d+)|^(\S+\.py):(\d+): ', text, re.MULTILINE)
    frames = [(os.path.abspath(a or c), int(b or d)) for a, b, c, d in reversed(places) if not a.endswith(">")]
    lines = text.splitlines()
    marked = [line[4:] for line in lines if line.startswith("E   ")]
    words = [line for line in marked or lines if line[:1].strip() and not line.startswith("Traceback (")]
    return {"message": "\n".join(words or lines[-5:])[:20_000], "frames": frames}


def describe_doctest(text: str) -> dict[str, Any]:
    """What a doctest expected and got, without its examples."""
    import re

    found = re.findall(r"^(?:Expected|Got|Differences).*(?:\n(?:    .*)?$)*", text, re.MULTILINE)
    return {"message": "\n".join(part.rstrip() for part in found)[:20_000], "mismatch": True} if found else {}
