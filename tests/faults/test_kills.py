import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.faults import RUN, fixed, run
from support.moments import interfering
from support.processes import eventually, working_in
from support.project import TRUEGREEN

import truegreen
from truegreen.workspace import placing
from truegreen.workspace.git import Repo
from truegreen.workspace.projects import Workspace

BENCHMARK = Path(__file__).parents[2] / "benchmarks/faults.py"
HALF_WAY = r"os\.rename .*project/b\.txt'\)"


@pytest.mark.slow
def test_seeded_kills_leave_the_work_whole_and_can_be_resumed(bwrap):
    options = ["--seed", "1", "--kills", "4", "--only", "run --challenger", "--only", "undo, plan", "--sandbox=require"]
    done = subprocess.run([sys.executable, BENCHMARK, *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "4 kills" in done.stdout and done.stdout.endswith("\n0 failed\n")


def test_a_kill_half_way_through_applying_is_reported_and_resume_finishes_it(checkout):
    before = checkout.state()
    assert interfering(checkout, HALF_WAY, "kill -KILL $PPID", *RUN).returncode == -signal.SIGKILL
    assert (checkout.read("a.txt"), checkout.read("b.txt")) == ("new\n", "old\n")
    assert "truegreen" not in checkout.git("--no-optional-locks", "status", "--short")
    assert "partly written" in checkout.json("show")["not_applied"]

    checkout.write({"c.txt": "mine\n"})
    assert "c.txt, so the change is in only 2 of its 5 files" in truegreen.resume(path=checkout.root).not_applied
    assert checkout.read("c.txt") == "mine\n" and not (checkout.root / ".truegreen-part").exists()
    checkout.write({"c.txt": "old\n"})
    assert truegreen.resume(path=checkout.root).applied and checkout.state() == fixed(before)


@pytest.mark.parametrize(("name", "code"), [("INT", 130), ("TERM", 143)])
@pytest.mark.slow
def test_a_signal_waits_until_every_file_is_in_place(checkout, name, code):
    before = checkout.state()
    done = interfering(checkout, HALF_WAY, f"kill -{name} $PPID", *RUN)
    assert (done.returncode, checkout.state()) == (code, fixed(before))
    assert f"interrupted; `truegreen resume {truegreen.resume(path=checkout.root).id}` carries on" in done.stderr


def test_a_signal_that_lands_in_a_finalizer_is_not_lost(checkout):
    script = """if True:
        import signal, sys, weakref
        from truegreen.cli import main

        def hear(event, args):
            if event == "open" and str(args[0]).endswith("agent.log"):
                weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)

        sys.addaudithook(hear)
        sys.exit(main())"""
    command = [sys.executable, "-c", script, *RUN[:-1], "sleep 60"]
    assert subprocess.run(command, cwd=checkout.root, timeout=300).returncode == 143


def test_a_change_that_ignores_one_of_its_own_files_can_be_applied_again(checkout):
    result = run(checkout, "echo new > c.txt; echo more >> notes.txt; echo notes.txt >> .gitignore", apply=False)
    checkout.write({".gitignore": ".env\nnotes.txt\n"})  # as a kill after the first file leaves it
    assert len(truegreen.apply(result.id)) == 3 and checkout.read("notes.txt") == "untracked\nmore\n"


def test_work_that_has_a_snapshot_and_no_record_yet_is_saved(checkout):
    assert interfering(checkout, r"open .*change\.patch", "kill -KILL $PPID", *RUN).returncode == -signal.SIGKILL
    (saved,) = Path(truegreen.resume(path=checkout.root).record).glob("attempt-1/unfinished-*.patch")
    assert "+new" in saved.read_text()


def test_a_run_that_has_no_record_yet_does_not_advise_resuming(checkout):
    done = interfering(checkout, "write-tree", "kill -TERM $PPID", *RUN)
    assert (done.returncode, done.stderr) == (143, "truegreen: interrupted\n")


@pytest.mark.parametrize("starter", ["agent", "filter"])
@pytest.mark.slow
def test_a_kill_leaves_neither_a_daemon_nor_a_git_behind(checkout, tmp_path, starter):
    state, begun = os.environ["TRUEGREEN_HOME"], tmp_path / "begun"
    stay = f"setsid env -i sh -c 'touch {begun}; exec sleep 100' & wait"
    if starter == "filter":
        checkout.write({".gitattributes": "a.txt filter=slow\n"}).git("config", "filter.slow.smudge", stay)
    command = [TRUEGREEN, *RUN[:-1], stay if starter == "agent" else "true", "--sandbox", "off"]
    with subprocess.Popen(command, cwd=checkout.root) as process:
        try:
            assert eventually(begun.exists) and working_in(state)
        finally:
            process.kill()
    assert eventually(lambda: not working_in(state) and not working_in(tmp_path))


@pytest.mark.slow
def test_undo_takes_back_a_killed_apply_and_finishes_after_a_kill_of_its_own(checkout):
    before = checkout.state()
    assert interfering(checkout, r"os\.rename .*project/c\.txt'\)", "kill -KILL $PPID", *RUN).returncode < 0
    assert interfering(checkout, HALF_WAY, "kill -KILL $PPID", "undo").returncode < 0
    assert (checkout.read("a.txt"), checkout.read("b.txt")) == ("old\n", "new\n")
    assert "undoing has not finished" in checkout.json("show")["not_applied"]
    assert truegreen.undo(path=checkout.root) and checkout.state() == before


@pytest.mark.slow
def test_a_kill_while_a_box_is_ticked_leaves_nothing_that_git_shows(checkout):
    before = checkout.write({"PLAN.md": "- [ ] Renew the files.\n"}).state()
    done = interfering(
        checkout, r"os\.rename .*project/PLAN\.md'\)", "kill -KILL $PPID", "run", "--plan=PLAN.md", *RUN[2:]
    )
    assert done.returncode == -signal.SIGKILL
    assert "truegreen" not in checkout.git("--no-optional-locks", "status", "--short")
    assert truegreen.undo(path=checkout.root) and checkout.state() == before


@pytest.mark.slow
def test_a_signal_waits_until_git_has_moved_the_branch(checkout):
    checkout.git("config", "user.name", "dev")
    checkout.git("config", "user.email", "dev@example.com")
    assert (
        interfering(checkout, "update-ref.*refs/heads/fix", "kill -TERM $PPID", *RUN, "--branch=fix").returncode == 143
    )
    assert checkout.git("show", "fix:c.txt") == "new"


def test_ctrl_c_just_as_the_staging_folder_is_cleared_leaves_none(checkout, monkeypatch):
    def interrupted():
        raise KeyboardInterrupt

    monkeypatch.setattr(placing, "uninterrupted", interrupted)
    with (
        pytest.raises(KeyboardInterrupt),
        Workspace(Repo.find(checkout.root)) as workspace,
        placing.writing_checkout(workspace.store),
    ):
        placing.rewrite(checkout.root, "a.txt", b"new\n")
    assert checkout.read("a.txt") == "new\n" and not (checkout.root / placing.STAGING).exists()
