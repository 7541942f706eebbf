from pathlib import Path

import pytest

from digest.cli import main

GOLDEN = Path(__file__).parent / "golden"


@pytest.mark.parametrize("name", ["major", "minor", "quiet"])
def test_notes(name, capsys):
    assert main(["--previous", "1.4.2", str(GOLDEN / f"{name}.log")]) == 0
    assert capsys.readouterr().out == (GOLDEN / f"{name}.md").read_text()


def test_version_only(capsys):
    main(["--previous", "v1.4.2", "--version-only", str(GOLDEN / "minor.log")])
    assert capsys.readouterr().out == "1.5.0\n"


def test_output_file(tmp_path):
    target = tmp_path / "notes.md"
    main(["--previous", "1.4.2", "--output", str(target), str(GOLDEN / "quiet.log")])
    assert target.read_text() == (GOLDEN / "quiet.md").read_text()


def test_bad_version(capsys):
    assert main(["--previous", "latest", str(GOLDEN / "quiet.log")]) == 1
    assert "not a version" in capsys.readouterr().err
