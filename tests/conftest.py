import os
import signal
import sys
from pathlib import Path

import pytest
from support.project import BILLING, Project

_AGENT_VARIABLES = ("_BASE_URL", "_API_BASE", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME")


def pytest_configure():
    """A background job ignores Ctrl-C, and would pass that on to the commands that tests interrupt."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests whose ids start with a line of extra.txt."""
    starts = tuple(Path(__file__).with_name("extra.txt").read_text().splitlines())
    for item in items:
        if item.nodeid.startswith(starts):
            item.add_marker("extra")


@pytest.fixture(autouse=True)
def _own_environment(tmp_path_factory, monkeypatch):
    """Each test has its own state folder and git settings, and caches bytecode as users' machines do."""
    for name in [name for name in os.environ if name.startswith("GIT_") or name.endswith(_AGENT_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("TRUEGREEN_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # our own plug-ins would slow every project's pytest
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def project(tmp_path):
    """An empty git repository."""
    return Project(tmp_path / "project")


@pytest.fixture
def billing(project):
    """A repository whose test of a large order fails."""
    return project.commit(BILLING)
