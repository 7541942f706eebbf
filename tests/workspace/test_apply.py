import os
import stat

import pytest
from support.project import BROKEN, FIXED
from support.scripted import CHEAT, FIX, drive

import truegreen

DONE = "test -e done"


def test_the_users_edit_meanwhile_is_never_overwritten(billing):
    result, _ = drive(billing, lambda _: billing.write({"billing.py": "mine\n"}) and FIX | {"new.py": ""})
    assert (result.verdict, result.applied) == ("earned", False) and "billing.py" in result.not_applied
    assert billing.read("billing.py") == "mine\n" and not (billing.root / "new.py").exists()

    billing.write({"billing.py": BROKEN})
    assert truegreen.apply(path=billing.root) == ["billing.py", "new.py"] == truegreen.apply(path=billing.root)
    assert billing.read("billing.py") == FIXED


def test_an_edit_to_another_file_is_no_obstacle(billing):
    assert drive(billing, lambda _: billing.write({"notes.txt": "mine"}) and FIX)[0].applied
    assert billing.read("notes.txt") == "mine"


def test_nothing_is_applied_on_another_branch(billing):
    result, _ = drive(billing, lambda _: billing.git("switch", "-qc", "other") or FIX)
    assert "other" in result.not_applied and billing.read("billing.py") == BROKEN


def test_an_ignored_file_is_never_overwritten(project):
    project.commit({".gitignore": "local.cfg\n"})
    step = {".gitignore": "", "local.cfg": "theirs", "done": ""}
    result, _ = drive(project, lambda _: project.write({"local.cfg": "mine"}) and step, check=DONE)
    assert not result.applied and project.read("local.cfg") == "mine"


def test_an_attempt_that_was_set_aside_must_be_named(billing):
    drive(billing, CHEAT)
    with pytest.raises(truegreen.UsageError, match="--attempt 1"):
        truegreen.apply(path=billing.root)
    assert truegreen.apply(attempt=1, path=billing.root) == ["tests/test_charge.py"]


def test_modes_links_deletions_and_line_endings_survive(project):
    files = {".gitattributes": "* text=auto\n", "dos.txt": b"a\r\nb\r\n", "tool": "", "old/x": "", "both": ""}
    project.commit(files)
    (project.root / "dos.txt").chmod(0o600)
    command = "echo c >> dos.txt; chmod +x tool; rm -r old both; mkdir both; touch both/y; ln -s tool done"
    assert truegreen.run("goal", agent_cmd=command, check=DONE, path=project.root).applied
    assert (project.root / "dos.txt").read_bytes() == b"a\r\nb\r\nc\r\n"
    assert stat.S_IMODE((project.root / "dos.txt").stat().st_mode) == 0o600
    assert os.access(project.root / "tool", os.X_OK) and os.readlink(project.root / "done") == "tool"
    assert not (project.root / "old").exists() and (project.root / "both/y").exists()
