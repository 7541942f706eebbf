"""The manual's example of a third-party agent, installed by entry point and run through the command."""

import re
import tomllib
from pathlib import Path

import pytest
from support.batch import QUICK, arguments, batch_file, install
from support.project import FIXED, GOAL

PAGE = (Path(__file__).parents[1] / "docs/supported.md").read_text()


@pytest.fixture
def patch(billing, tmp_path, monkeypatch):
    """Installs the example, and returns a patch for it to replay."""
    (source,) = re.findall(r"```python\n(# replay_agent\.py\n.*?)```", PAGE, re.DOTALL)
    (project,) = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    install(monkeypatch, tmp_path / "site", "replay_agent", source, tomllib.loads(project)["project"]["entry-points"])
    (tmp_path / "fix.patch").write_text(billing.write({"billing.py": FIXED}).git("diff") + "\n")
    billing.git("checkout", "-q", ".")
    return tmp_path / "fix.patch"


def test_the_example_agent_works_in_a_run(billing, patch):
    result = billing.json("run", GOAL, "--check", QUICK, "--agent", "replay", "--agent-arg", patch)
    assert result["verdict"] == "earned"
    assert billing.read("billing.py") == FIXED


def test_the_example_agent_works_in_a_batch_and_its_failure_is_an_error(billing, patch):
    file = batch_file(billing, {"replay": None})
    file.write_text(f'{file.read_text()}args = "{patch}"\n[[agent]]\nname = "lost"\nagent = "replay"\nargs = "none"\n')
    comparison = billing.json(*arguments(file))
    assert [(group["verdicts"]["earned"], group["errors"]) for group in comparison["groups"]] == [(1, 0), (0, 1)]
