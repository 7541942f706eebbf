"""A pytest plug-in that writes each result to the journal, turns off fail-fast, and selects tests on request."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator
from typing import Any

import pluggy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from truegreen.runners.python_common import reporter_journal as shared
else:
    shared = sys.modules["_truegreen_reporter_journal"]

hook = pluggy.HookimplMarker("pytest")
_RUNS_NOTHING = {"--version", "-V", "--help", "-h", "--collect-only", "--co", "--fixtures", "--markers"}
_NO_TESTS_COLLECTED = 5
_FEW = 20  # up to this many tests finish sooner than xdist's workers start


def install(config_module: Any) -> None:
    get_config = config_module.get_config

    def get_config_with_plugin(args: Any = None, *rest: Any, **options: Any) -> Any:
        config = get_config(args, *rest, **options)
        journal = shared.open_journal("pytest") if _RUNS_NOTHING.isdisjoint(map(str, args or ())) else None
        config.pluginmanager.register(Observer(), "truegreen-observer")
        if runtime := shared.trace_runtime():
            config.pluginmanager.register(Tracing(runtime), "truegreen-tracing")
        if journal:
            config.add_cleanup(journal.close)
            config.pluginmanager.register(Recorder(journal, config), "truegreen-recorder")
            if journal.only is not None:
                _narrow(config, journal.only)
        return config

    config_module.get_config = get_config_with_plugin


def _path(node: Any) -> str:
    return os.path.realpath(str(getattr(node, "path", None) or node.fspath))


def _identity(item: Any) -> dict[str, Any]:
    known: dict[str, Any] | None = getattr(item, "_truegreen_identity", None)
    if known is None:
        own, _, row = item.name.partition("[") if item.name.endswith("]") else (item.name, "", "")
        classes = [part for part in item.parent.nodeid.split("::")[1:] if part != "()"]
        known = item._truegreen_identity = {"path": _path(item), "name": [*classes, own], "row": row[:-1]}
    return known


class Observer:
    """Attaches the real outcome to each report. Under xdist it runs in the workers, which send the reports on."""

    @hook(hookwrapper=True, trylast=True)  # the innermost wrapper, so that no other has rewritten the report yet
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo is None:
            report = outcome.get_result()
            failure = _failure(report, call) if report.failed and call.excinfo else None
            report.truegreen = {"test": _identity(item), "failure": failure}

    def pytest_configure(self, config: Any) -> None:
        given = getattr(config, "workerinput", {})
        if "truegreen_only" in given:
            _run_everything(config)
            if given["truegreen_only"] is not None:
                _narrow(config, given["truegreen_only"])


class Tracing:
    """Tells the trace's runtime which test is running, and repeats tests for its trials."""

    def __init__(self, runtime: Any) -> None:
        self._runtime = runtime
        self._failed = False

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._failed = self._failed or report.failed

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any, None]:
        if self._runtime.has_trials:
            _without_workers(config)
        yield

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> Generator[None, Any, None]:
        def passes(item: Any, following: Any) -> bool:
            self._failed = False
            sys.modules["_pytest.runner"].runtestprotocol(item, nextitem=following)
            return not self._failed

        self._runtime.run_trials([(_identity(item), item) for item in session.items], passes)
        yield

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        self._runtime.start_test(_identity(item))
        yield
        self._runtime.start_test(None)


def _without_workers(config: Any) -> None:
    if hasattr(config.option, "numprocesses"):
        config.option.numprocesses, config.option.dist, config.option.tx = 0, "no", []


def _run_everything(config: Any) -> None:
    vars(config.option).update(maxfail=0, continue_on_collection_errors=True, lf=False, stepwise=False)


def _failure(report: Any, call: Any) -> dict[str, Any]:
    error = call.excinfo.value
    failure = shared.describe(error, call.excinfo.tb)
    if failure["message"].startswith("AssertionError: assert "):
        failure["message"] = failure["message"][len("AssertionError: ") :]
    failure["mismatch"] = failure["mismatch"] or type(error).__name__ == "Failed"
    if hasattr(report.longrepr, "errorstring"):  # a missing fixture
        failure["message"] = report.longrepr.errorstring.partition("\n")[0]
    for place, lines in getattr(report.longrepr, "reprlocation_lines", ())[:1]:
        text = "\n".join(lines)
        raised = [line for line in text.splitlines() if line.startswith("UNEXPECTED EXCEPTION")]
        failure.update(shared.describe_doctest(text) or {"message": "\n".join(raised)})
        failure["frames"] = [(os.path.abspath(str(place.path)), place.lineno or 1)]
    return failure


class Recorder:
    def __init__(self, journal: shared.Journal, config: Any) -> None:
        self._journal = journal
        self._config = config
        self._open: dict[tuple[str, int], dict[str, Any]] = {}
        self._uncollected: set[str] = set()
        self._reported = 0

    @hook(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, Any, None]:
        if self._journal.only is not None:  # a few tests cannot reach a coverage threshold
            early_config.known_args_namespace.no_cov = True
        outcome = yield
        error = outcome.excinfo and outcome.excinfo[1]
        if type(error).__name__ == "ConftestImportFailure":
            cause = getattr(error, "cause", None) or error.excinfo[1]
            self._journal.write("case", path=str(error.path), outcome="broken", **shared.describe(cause))

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any, None]:
        _run_everything(config)
        only = self._journal.only
        if self._journal.added or (only and len(only) <= _FEW and all(e["name"] for e in only)):
            _without_workers(config)
        yield

    @hook(trylast=True)
    def pytest_sessionstart(self) -> None:
        _run_everything(self._config)
        # One script may run pytest in several projects. Each takes only its own files.
        folders = (os.getcwd(), str(getattr(self._config, "rootpath", None) or self._config.rootdir))
        inside = tuple(os.path.realpath(folder) + os.sep for folder in folders)
        if added := [path for path in self._journal.added if path.startswith(inside)]:
            self._config.args[:] = added
            vars(self._config.option).update(keyword="", markexpr="", deselect=None, pyargs=False)

    @hook(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["truegreen_only"] = self._journal.only

    def _by_node_id(self, node_id: str) -> dict[str, Any]:
        address, _, row = node_id.partition("[") if "::" in node_id else (node_id, "", "")
        path, *name = address.split("::")
        root = getattr(self._config, "rootpath", None) or self._config.rootdir
        return {"path": os.path.join(str(root), path), "name": name, "row": row[:-1]}

    def pytest_collectreport(self, report: Any) -> None:
        if report.passed or report.nodeid in self._uncollected:  # with doctests, a file is collected twice
            return
        self._uncollected.add(report.nodeid)
        if report.failed:
            failure = shared.describe_text(str(report.longrepr))
            self._journal.write("case", outcome="broken", **self._by_node_id(report.nodeid), **failure)
        else:
            self._journal.write("case", outcome="skipped", **self._by_node_id(report.nodeid))

    @hook(tryfirst=True)
    def pytest_runtest_logreport(self, report: Any) -> None:
        key = report.nodeid, id(getattr(report, "node", None))
        note = getattr(report, "truegreen", None) or {"test": self._by_node_id(report.nodeid), "failure": None}
        if report.outcome == "rerun":
            self._open.pop(key, None)
            return
        if key not in self._open:
            self._open[key] = {**note["test"], "outcome": "skipped"}
            self._journal.write("running", **note["test"])
        case = self._open[key]
        _add_report(case, report, note["failure"])
        if report.when not in ("setup", "call"):  # the teardown, or the crash of a worker
            self._reported += 1
            self._journal.write("case", **self._open.pop(key))

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: Any) -> Generator[None, Any, None]:
        yield
        if self._reported < session.testscollected:
            self._journal.write("abandoned")
        if self._journal.only is not None and session.exitstatus == _NO_TESTS_COLLECTED:
            session.exitstatus = 0  # the wanted tests may belong to a later pytest in the same script


def _add_report(case: dict[str, Any], report: Any, failure: dict[str, Any] | None) -> None:
    """Add one phase or subtest to a test's result."""
    subtest = hasattr(report, "context")
    if report.failed or (failure and report.passed):
        if case["outcome"] == "failed" and not failure:
            return
        failure = dict(failure or shared.describe_text(str(report.longrepr)))
        if subtest:
            label = getattr(report, "_sub_test_description", None) or getattr(report, "sub_test_description", str)
            failure["message"] = f"{label()} {failure['message']}"
        if case["outcome"] == "failed":
            case["message"] = f"{case['message']}\n{failure['message']}"[:20_000]
        else:
            case.update(failure, outcome="failed")
    elif report.when == "call" and not subtest and case["outcome"] != "failed":
        case["outcome"] = "passed" if report.passed and not hasattr(report, "wasxfail") else "skipped"


def _narrow(config: Any, only: list[dict[str, Any]]) -> None:
    modern = hasattr(sys.modules["_pytest"], "version_tuple")  # pytest 7 renamed the argument of one hook
    config.pluginmanager.register((Narrower if modern else OldNarrower)(shared.Selection(only)), "truegreen-narrower")


class _Narrower:
    def __init__(self, selection: shared.Selection) -> None:
        self._selection = selection

    def _ignore(self, path: str) -> bool | None:
        package = os.path.dirname(path) if os.path.basename(path) == "__init__.py" else path
        return None if self._selection.reaches(package) else True

    @hook(tryfirst=True)
    def pytest_collection(self, session: Any) -> None:
        """Edit the file arguments: pytest never ignores a named file, and does not look for new ones beside it."""
        args = session.config.args
        named = {arg: os.path.realpath(arg.partition("::")[0]) for arg in map(str, args)}
        files = {path for path in named.values() if os.path.isfile(path)}
        folders = {os.path.dirname(path) for path in files}
        kept = [arg for arg, path in named.items() if path not in files or self._selection.reaches(path)]
        for path in self._selection.by_path:
            if path not in files and os.path.dirname(path) in folders and os.path.isfile(path):
                kept.append(path)
        args[:] = kept or args

    @hook(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        tests = [(item, _identity(item)) for item in items]
        present: dict[tuple[str, ...], set[str]] = {}
        for _, test in tests:
            present.setdefault((test["path"], *test["name"]), set()).add(test["row"])
        items.clear()
        for item, test in tests:
            rows = self._selection.rows(test["path"], test["name"])
            if "" in rows or test["row"] in rows or not rows <= present[(test["path"], *test["name"])]:
                items.append(item)


class Narrower(_Narrower):
    @hook(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Any) -> bool | None:
        return self._ignore(str(collection_path))


class OldNarrower(_Narrower):
    @hook(tryfirst=True)
    def pytest_ignore_collect(self, path: Any) -> bool | None:
        return self._ignore(str(path))
