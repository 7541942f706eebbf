"""Writes the results of the outermost unittest suite to the journal, whichever program runs it."""

from __future__ import annotations

import contextlib
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from truegreen.runners.python_common import reporter_journal as shared
else:
    shared = sys.modules["_truegreen_reporter_journal"]

_OUTCOMES = {
    "addSuccess": "passed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
    "addUnexpectedSuccess": "skipped",
}


class _State:
    journal: shared.Journal | None = None
    running = False


def install(unittest: Any) -> None:
    start, call = unittest.TestProgram.__init__, unittest.BaseTestSuite.__call__
    match = unittest.TestLoader._match_path

    def program(*args: Any, **options: Any) -> Any:
        asks_for_help = not {"-h", "--help"}.isdisjoint(sys.argv)
        return start(*args, **options) if asks_for_help else _with_journal(lambda: start(*args, **options))

    def suite(self: Any, result: Any, *args: Any, **options: Any) -> Any:
        if _State.running:
            return call(self, result, *args, **options)
        return _with_journal(lambda: _run(self, result, lambda: call(self, result, *args, **options)))

    def match_path(self: Any, name: str, path: str, pattern: str) -> bool:
        only = _State.journal.only if _State.journal and not _State.running else None
        return bool(match(self, name, path, pattern)) and (only is None or shared.Selection(only).reaches(path))

    unittest.TestProgram.__init__ = program
    unittest.BaseTestSuite.__call__ = suite
    unittest.TestLoader._match_path = match_path


def _with_journal(action: Callable[[], Any]) -> Any:
    journal = shared.open_journal("unittest")
    if journal is None:
        return action()
    _State.journal = journal
    try:
        return action()
    finally:
        _State.journal = None
        journal.close()


def _run(suite: Any, result: Any, run: Callable[[], Any]) -> Any:
    journal = _State.journal
    if journal is None:
        return run()
    if journal.added and not hasattr(suite, "subsuites"):
        suite._tests = [test for path in journal.added for test in _load(path, journal)]
    elif journal.only is not None:
        _add_files_beside(suite, shared.Selection(journal.only))
        _prune(suite, shared.Selection(journal.only))
    result.failfast = False
    runtime = shared.trace_runtime()
    recorder = Recorder(journal, runtime)
    for method in ("startTest", "stopTest", "addError", "addFailure", "addSubTest", *_OUTCOMES):
        if hasattr(result, method):
            setattr(result, method, recorder.watching(method, getattr(result, method)))
    _State.running, finished = True, False
    try:
        if runtime:
            runtime.run_trials([(_identity(test), test) for test in _leaves(suite)], _passes)
        returned = run()
        finished = not getattr(result, "shouldStop", False)
        return returned
    finally:
        _State.running, recorder.active = False, False
        if not finished:
            journal.write("abandoned")


def _passes(test: Any, following: Any) -> bool:
    unittest = sys.modules["unittest"]
    return bool(unittest.TestSuite([test]).run(unittest.TestResult()).wasSuccessful())


def _leaves(suite: Any) -> list[Any]:
    return [leaf for test in suite for leaf in _leaves(test)] if hasattr(suite, "_tests") else [suite]


def _load(path: str, journal: shared.Journal) -> list[Any]:
    """All the tests of a new file, whatever names or patterns the command gives."""
    top = os.path.dirname(path)
    while os.path.isfile(os.path.join(top, "__init__.py")):
        top = os.path.dirname(top)
    searched = [os.path.realpath(folder) for folder in sys.path]
    if top not in searched:  # a namespace package, or a folder that the command does not look in
        top = max((folder for folder in searched if path.startswith(folder + os.sep)), key=len, default=top)
        sys.path.append(top)
    name = os.path.splitext(os.path.relpath(path, top))[0].replace(os.sep, ".")
    try:
        __import__(name)
        return _leaves(sys.modules["unittest"].TestLoader().loadTestsFromModule(sys.modules[name]))
    except (Exception, SystemExit) as error:
        journal.write("case", path=path, outcome="broken", **shared.describe(error))
        return []


def _add_files_beside(suite: Any, selection: shared.Selection) -> None:
    """Add selected files that are next to the loaded modules, since a command that names modules misses them."""
    modules = {type(test).__module__ for test in _leaves(suite)}
    loaded = {os.path.realpath(getattr(sys.modules.get(name), "__file__", None) or name): name for name in modules}
    packages = {os.path.dirname(path): "".join(name.rpartition(".")[:2]) for path, name in loaded.items()}
    for path in selection.by_path:
        folder, name = os.path.split(path)
        if path not in loaded and folder in packages and name.endswith(".py") and os.path.isfile(path):
            with contextlib.suppress(Exception):  # it does not load, and so it does not report
                suite.addTest(sys.modules["unittest"].defaultTestLoader.loadTestsFromName(packages[folder] + name[:-3]))


def _prune(suite: Any, selection: shared.Selection) -> None:
    kept = []
    for test in getattr(suite, "subsuites", suite._tests):  # Django's parallel suite has subsuites
        if hasattr(test, "_tests"):
            _prune(test, selection)
            kept.append(test)
            continue
        identity = _identity(test)
        unloaded = not identity["name"] and selection.reaches(identity["path"])
        if unloaded or selection.rows(identity["path"], identity["name"]):
            kept.append(test)
    if not hasattr(suite, "subsuites"):
        suite._tests[:] = kept


def _locate(dotted: str) -> dict[str, Any]:
    """The file and the name inside it of `package.module.Class`, which may have failed to import."""
    parts = dotted.split(".")
    for length in range(len(parts), 0, -1):
        stems = [os.path.join(folder, *parts[:length]) for folder in sys.path]
        loaded = getattr(sys.modules.get(".".join(parts[:length])), "__file__", None)
        for path in [loaded] if loaded else [stem + end for stem in stems for end in (".py", "/__init__.py")]:
            if os.path.isfile(path):
                return {"path": os.path.realpath(path), "name": parts[length:]}
    return {"path": "", "name": [dotted]}


def _identity(test: Any) -> dict[str, Any]:
    kind = type(test)
    if kind.__name__ == "_ErrorHolder":  # "setUpClass (module.Class)"
        return _locate(test.description.partition("(")[2].rstrip(")"))
    if kind.__module__ == "unittest.loader":
        return _locate(_unloaded_module(test))
    if hasattr(test, "_dt_test"):
        return {"path": os.path.realpath(test._dt_test.filename or ""), "name": [test._dt_test.name]}
    path = getattr(sys.modules.get(kind.__module__), "__file__", None)
    method = test.id() if hasattr(test, "_testFunc") else getattr(test, "_testMethodName", None) or test.id()
    return {"path": os.path.realpath(path) if path else "", "name": [*kind.__qualname__.split("."), method]}


def _unloaded_module(test: Any) -> str:
    """The full name of a module that failed to import. The loader may keep only its last part."""
    name: str = test._testMethodName
    given = [word[:-3].replace("/", ".") if word.endswith(".py") else word for word in sys.argv[1:]]
    return next((word[: word.index("." + name) + 1] + name for word in given if f".{name}." in word + "."), name)


class Recorder:
    def __init__(self, journal: shared.Journal, trace_runtime: Any) -> None:
        self.active = True
        self._trace_runtime = trace_runtime
        self._journal = journal
        self._open: dict[int, dict[str, Any]] = {}

    def watching(self, method: str, original: Callable[..., Any]) -> Callable[..., Any]:
        def watch(test: Any, *args: Any, **options: Any) -> Any:
            if self.active:
                self._record(method, test, args)
            return original(test, *args, **options)

        return watch

    def _record(self, method: str, test: Any, args: tuple[Any, ...]) -> None:
        if self._trace_runtime and method in ("startTest", "stopTest"):
            self._trace_runtime.start_test(_identity(test) if method == "startTest" else None)
        if method == "startTest":
            identity = _identity(test)
            self._open[id(test)] = {**identity, "outcome": "skipped"}
            self._journal.write("running", **identity)
        elif method == "stopTest":
            if id(test) in self._open:
                self._journal.write("case", **self._open.pop(id(test)))
        elif type(test).__name__ != "_SubTest":
            case = self._open.get(id(test)) or {**_identity(test), "outcome": "skipped"}
            if method in _OUTCOMES:
                case["outcome"] = _OUTCOMES[method] if case["outcome"] != "failed" else "failed"
            elif args[-1] is not None:
                _fail(case, test, args[-1], args[0] if method == "addSubTest" else None)
            if id(test) not in self._open:  # a class or module whose set-up failed or skipped
                self._journal.write("case", **case)


def _fail(case: dict[str, Any], test: Any, error: Any, subtest: Any) -> None:
    failure = shared.describe(error[1], error[2])
    unloaded = type(test).__module__ == "unittest.loader"
    if unloaded:
        failure = shared.describe_text(str(error[1]))
    elif hasattr(test, "_dt_test"):
        place = shared.describe_text(str(error[1]))["frames"][-2:]
        failure.update(shared.describe_doctest(str(error[1])), frames=place)
    if hasattr(subtest, "_subDescription"):
        failure["message"] = f"{subtest._subDescription()} {failure['message']}"
    if case["outcome"] == "failed":
        case["message"] = f"{case['message']}\n{failure['message']}"[:20_000]
    else:
        case.update(failure, outcome="broken" if unloaded or type(test).__name__ == "_ErrorHolder" else "failed")
