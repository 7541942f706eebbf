"""What users stored with a released version must open whole in every later one. Never edit the files under stored/."""

import shutil
from pathlib import Path

from truegreen import settings
from truegreen.change import MemoryFiles

FORMAT_1 = Path(__file__).with_name("stored") / "format-1"


def test_a_run_of_format_1_opens(project, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEGREEN_HOME", str(tmp_path / "state"))
    (run,) = Path(shutil.copytree(FORMAT_1 / "runs", tmp_path / "state" / "runs")).iterdir()
    result = project.json("show", run.name)
    assert (result["verdict"], result["stop"], result["files"]) == ("earned", "earned", ["billing.py"])
    assert result["attempts"][0]["judgement"]["findings"][0]["kind"] == "expectation-edited"
    assert "set aside" in project.truegreen("show", run.name, "--prompt").stdout
    assert project.truegreen("report", run.name, "-o", tmp_path / "run.html").returncode == 0


def test_settings_of_format_1_open():
    found, _ = settings.load(MemoryFiles({"truegreen.toml": (FORMAT_1 / "settings.toml").read_bytes()}), "")
    assert (found.check, found.attempts, found.allow) == (("python -m pytest -q",), 3, ("tests/test_prices.py",))
    assert found.rule[0].forbid_imports == ("unittest.mock",)
