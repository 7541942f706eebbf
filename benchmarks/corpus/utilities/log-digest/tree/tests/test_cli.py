import json
from pathlib import Path

from logdigest.cli import main

DATA = Path(__file__).parent / "data"


def test_text_report(capsys):
    assert main([str(DATA / "edge.log")]) == 0
    assert capsys.readouterr().out == (DATA / "edge.txt").read_text()


def test_json_report(capsys):
    assert main([str(DATA / "edge.log"), "--json", "--top", "1"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["requests"] == 5
    assert summary["errors"] == 1
    assert summary["routes"] == [["/cart", 2]]


def test_missing_file(capsys, tmp_path):
    assert main([str(tmp_path / "none.log")]) == 2
    assert "none.log" in capsys.readouterr().err
