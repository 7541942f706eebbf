"""What the markers in Python source call; see `languages/markers.py`.

This runs in the project's interpreter: it uses the standard library only, and works from Python 3.8.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
import re
import signal
import sys
from contextvars import ContextVar
from time import monotonic, sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from truegreen.languages.python import trace_answers as answers
    from truegreen.languages.python import trace_values as values
else:
    values, answers = sys.modules["_truegreen_trace_values"], sys.modules["_truegreen_trace_answers"]

_TEST = "TRUEGREEN_TRACED_TEST"  # tells a process that a test started which test that is, and what is altered
_MOST_CALLS = 100
_GENERATOR, _COROUTINE, _ASYNC_GENERATOR = 0x20, 0x80, 0x200  # flags of a code object
# Keep our own references, since tests may patch these or fake the file system.
_open, _write, _close, _environ, _encode = os.open, os.write, os.close, os.environ, json.JSONEncoder().encode
_inside: ContextVar[bool] = ContextVar("inside a marked function", default=False)
_describing: ContextVar[bool] = ContextVar("describing a value", default=False)


class _Call:
    def __init__(self, site: int, outer: bool, arguments: str | None = None, state: Any = ()) -> None:
        self.site, self.outer = site, outer
        self.arguments = arguments  # None if the call is neither reported nor altered
        self.state = state  # if it needs wrong answers: the arguments, and what they held when it began


class Runtime:
    def __init__(self, folder: str) -> None:
        with open(os.path.join(folder, "plan.json"), encoding="utf-8") as file:
            self._plan = json.load(file)
        self._path = os.path.join(folder, f"python-{os.getpid()}.jsonl")
        self._outer_only = set(self._plan["outer_only"])
        inherited: Any = json.loads(_environ.get(_TEST, "null")) or (None, self._plan["always"])
        self.test, self._alteration = inherited
        self.has_trials = bool(self._plan["trials"])
        self._seen: set[Any] = set()
        self._calls: dict[int, int] = {}

    def start_test(self, test: dict[str, Any] | None) -> None:
        """Called by a runner's reporter, and with None when the test has ended."""
        self.test, self._seen, self._calls = test, set(), {}
        _environ[_TEST] = _encode([test, self._alteration])
        if test:
            self._report("test")

    def hit(self, site: int) -> None:
        if site not in self._seen:
            self._seen.add(site)
            self._report("hit", site=site)

    def condition(self, site: int, value: Any) -> bool:
        holds = bool(value)
        if self._alteration and self._alteration["site"] == site:
            return bool(self._alteration["force"])
        if (site, holds) not in self._seen:
            self._seen.add((site, holds))
            self._report("condition", site=site, holds=holds)
        return holds

    def caught(self, site: int) -> None:
        error = _described(values.shown_error, sys.exc_info()[1])
        if (site, error) not in self._seen:
            self._seen.add((site, error))
            self._report("caught", site=site, value=error)

    @contextlib.contextmanager
    def catching(self, site: int) -> Iterator[None]:
        """Stands inside a context that may suppress an error."""
        try:
            yield
        except Exception:
            self.caught(site)
            raise

    def function(self, site: int) -> Callable[[Any], Any]:
        return lambda function: functools.wraps(function)(self._wrapper(site, function))

    def _wrapper(self, site: int, function: Any) -> Any:
        def plain(*args: Any, **named: Any) -> Any:
            call = self._begin(site, function, args, named)
            try:
                value = function(*args, **named)
            except BaseException as error:
                return self._end(call, True, error)
            return self._end(call, False, value)

        async def coroutine(*args: Any, **named: Any) -> Any:
            call = self._begin(site, function, args, named)
            try:
                value = await function(*args, **named)
            except BaseException as error:
                return self._end(call, True, error)
            return self._end(call, False, value)

        def generator(*args: Any, **named: Any) -> Any:
            return (yield from plain(*args, **named))

        flags = function.__code__.co_flags
        if flags & _ASYNC_GENERATOR:
            return function
        return generator if flags & _GENERATOR else coroutine if flags & _COROUTINE else plain

    def _begin(self, site: int, function: Any, args: Any, named: Any) -> _Call:
        outer = not _inside.get()
        _inside.set(True)
        if _describing.get() or (site in self._outer_only and not outer):
            return _Call(site, outer)
        self._calls[site] = self._calls.get(site, 0) + 1
        if not (self._alteration["site"] == site if self._alteration else self._calls[site] <= _MOST_CALLS):
            return _Call(site, outer)
        args, named = values.by_position(function, args, named)
        text, given = _described(values.shown_call, args, named), [*args, *named.values()]
        if self._alteration and not _fits(text, self._alteration["arguments"]):
            return _Call(site, outer)
        needs_answers = self._alteration or (outer and self._plan["list_wrong_answers"])
        return _Call(site, outer, text, (given, _described(answers.states_of, given)) if needs_answers else ())

    def _end(self, call: _Call, raised: bool, value: Any) -> Any:
        _inside.set(not call.outer)
        wrong = _described(answers.wrong_answers, raised, value, *call.state) if call.state else []
        if self._alteration:
            for _, give in wrong[self._alteration["answer"] :][:1]:
                return give()
        elif call.arguments is not None:
            shown = _described(values.shown_error if raised else values.shown, value)
            fields = {"outer": call.outer, "arguments": call.arguments, "raised": raised, "value": shown}
            self._report("call", site=call.site, wrong=[text for text, _ in wrong], **fields)
        if raised:
            raise value
        return value

    def run_trials(self, tests: list[tuple[dict[str, Any], Any]], passes: Callable[[Any, Any], bool]) -> None:
        """Run each trial in a forked process. `passes(test, next test)` runs a test with its fixtures."""
        deadline = monotonic() + self._plan["seconds"]
        for trial in self._plan["trials"]:
            chosen = [(name, test) for name, test in tests if any(_is(name, wanted) for wanted in trial["tests"])]
            if chosen and monotonic() < deadline:
                child = os.fork()
                if child == 0:
                    self._run_trial(trial, chosen, passes)
                _wait(child, self._plan["trial_seconds"])
                self._report_unfinished(trial)

    def _run_trial(self, trial: Any, tests: list[tuple[Any, Any]], passes: Callable[[Any, Any], bool]) -> None:
        try:
            self._alteration = trial
            for (name, test), (_, following) in zip(tests, [*tests[1:], (None, None)]):  # noqa: B905
                self.start_test(name)
                _append(self._path + ".running", _encode(name), os.O_TRUNC)
                self._report("trial", site=trial["number"], holds=passes(test, following))
            _append(self._path + ".running", "", os.O_TRUNC)
        finally:
            os._exit(0)

    def _report_unfinished(self, trial: Any) -> None:
        """A test during which the trial's process ended, or was ended, has failed."""
        with open(self._path + ".running", encoding="utf-8") as file:
            if name := file.read():
                self._report("trial", site=trial["number"], test=json.loads(name), holds=False)

    def _report(self, event: str, **fields: Any) -> None:
        if event == "trial" or not (self._alteration or _describing.get()):
            _append(self._path, _encode({"event": event, "test": self.test, **fields}) + "\n", os.O_APPEND)


def _append(path: str, text: str, mode: int) -> None:
    file = _open(path, os.O_WRONLY | os.O_CREAT | mode, 0o600)  # anew each time, since a test may close every file
    _write(file, text.encode())
    _close(file)


def _described(describe: Callable[..., Any], *given: Any) -> Any:
    """Call `describe`, without tracing any of the project's code that it runs."""
    was = _describing.get()
    _describing.set(True)
    try:
        return describe(*given)
    finally:
        _describing.set(was)


def _fits(arguments: str, wanted: str) -> bool:
    return bool(re.fullmatch(r"[\w.+-]*".join(map(re.escape, wanted.split("\0"))), arguments))


def _is(test: dict[str, Any], wanted: dict[str, Any]) -> bool:
    same_row = not wanted["row"] or wanted["row"] == test.get("row", "")
    return bool(test["name"] == wanted["name"] and same_row and test["path"].endswith(os.sep + wanted["path"]))


def _wait(child: int, seconds: float) -> None:
    deadline = monotonic() + seconds
    while not os.waitpid(child, os.WNOHANG)[0]:
        if monotonic() > deadline:
            os.kill(child, signal.SIGKILL)
        sleep(0.002)
