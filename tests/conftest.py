import os
import sys
from pathlib import Path

import pytest
from support.project import BILLING, Project


@pytest.fixture(autouse=True)
def _own_environment(tmp_path_factory, monkeypatch):
    """Each test has its own state folder and git settings, and caches bytecode as users' machines do."""
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("TRUEGREEN_HOME", str(tmp_path_factory.mktemp("state")))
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
