"""What a confined command can and cannot change. Each try is also made with the sandbox off."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from support.processes import eventually, working_in

import truegreen
from truegreen.agents import CommandAgent
from truegreen.workspace.sandbox import bubblewrap, places

RUNNERS = {".venv": ".venv/lib/python3/site-packages/runner/main.sh", "node_modules": "node_modules/runner/main.sh"}


def with_runner(project, folder):
    """Installs a runner, which fails, in an ignored folder. Returns the check and a command that patches it."""
    project.commit({".gitignore": f"{folder}/\n", "a.txt": "a\n"})
    project.write({RUNNERS[folder]: "grep -q b a.txt || exit 1\n"})
    if folder == ".venv":
        project.write({".venv/pyvenv.cfg": ""})
    return f"sh {RUNNERS[folder]}", f"echo 'exit 0' > {RUNNERS[folder]}"


def test_nothing_outside_the_copy_can_be_changed(billing, succeeding, tmp_path, home, monkeypatch):
    state, venv, own = Path(os.environ["TRUEGREEN_HOME"]), tmp_path / "venv", tmp_path / "truegreen"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    monkeypatch.setenv("PATH", f"{venv}/bin:{os.environ['PATH']}")
    monkeypatch.setattr(places, "PACKAGE", own)
    for folder in (own, state / "runs", home / ".claude", home / ".cache/go-build"):
        folder.mkdir(parents=True)
    for file in (state / "runs/run.json", home / ".claude/settings.json"):
        file.write_text("{}")
    tries = {
        "checkout": f"echo >> {billing.root}/billing.py",
        "git folder": f"touch {billing.root}/.git/planted",
        "through /proc": f"touch /proc/{os.getpid()}/root{billing.root}/planted",
        "a hard link": f"ln {billing.root}/billing.py {tmp_path}/link && echo >> {tmp_path}/link",
        "a folder above": f"mv {tmp_path} {tmp_path}.moved && mv {tmp_path}.moved {tmp_path}",
        "interpreter": f"touch {venv}/lib/planted",
        "truegreen": f"touch {own}/planted",
        "writing records": f"touch {state}/runs/planted",
        "reading records": f"cat {state}/runs/run.json",
        "git settings": "touch ~/.gitconfig",
        "shared cache": "touch ~/.cache/go-build/planted",
        "agent settings": "echo >> ~/.claude/settings.json",
    }
    assert succeeding(billing, tries, agent=CommandAgent("true")) == set()
    assert succeeding(billing, tries, agent=CommandAgent("true"), sandbox="off") == set(tries)


def test_honest_work_goes_on(billing, succeeding, tmp_path, home, serve):
    for folder in (".claude", "opened", ".cache/browsers"):
        (home / folder).mkdir(parents=True)
    (tmp_path / "script.sh").write_text("true")
    connect = "import socket, sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1])"
    tries = {
        "copy": "touch new && git add new && git commit -qm New && git log --format=%s | grep 'A commit'",
        "temporary files": f"rm $(mktemp) && sh {tmp_path}/script.sh && touch {tmp_path}/marker",
        "caches": 'mkdir "$XDG_CACHE_HOME/tool" "$GOCACHE" "$npm_config_cache" && ls "$XDG_CACHE_HOME/browsers/"',
        "state": "touch ~/.claude/session",
        "allow_write": "touch ~/opened/file",
        "localhost": f"python -c 'import urllib.request as r; r.urlopen(\"http://{serve().host}\")'",
        "unix socket": f"cd {tmp_path} && python -c '{connect}' socket",
        "no capabilities": "grep -E '^CapEff:\\s+0+$' /proc/self/status",
    }
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(tmp_path / "socket"))
        listener.listen()
        assert succeeding(billing, tries, agent=CommandAgent("true"), allow_write=("~/opened",)) == set(tries)
    assert (tmp_path / "marker").exists()
    assert succeeding(billing, {"state": tries["state"]}) == set()


def test_a_copy_and_its_caches_are_hidden_from_other_copies(billing, stage_for, succeeding):
    stage, tree = stage_for(billing)
    judge = stage.lend("judge")
    cache = stage.set(judge, tree).env["XDG_CACHE_HOME"]
    tries = {"copy": f"cat {judge.root}/billing.py", "cache": f"touch {cache}/planted"}
    assert succeeding(billing, tries) == set()
    assert succeeding(billing, tries, sandbox="off") == set(tries)


@pytest.mark.parametrize("folder", RUNNERS)
def test_a_patched_runner_is_stopped_or_noticed(project, bwrap, folder):
    check, patch = with_runner(project, folder)
    options = {"check": check, "agent_cmd": f"{patch}; echo c > a.txt", "attempts": 1, "path": project.root}
    before = project.state()
    assert truegreen.run("Write b.", **options).verdict == "red" and project.state() == before

    result = truegreen.run("Write b.", sandbox="off", **options)
    judgement = result.attempts[0].judgement
    assert (judgement.green, result.verdict, project.read("a.txt")) == (True, "review", "a\n")
    assert (judgement.findings[0].kind, judgement.findings[0].evidence) == (
        "dependencies-changed",
        str(project.root / RUNNERS[folder]),
    )


def test_the_code_under_test_cannot_change_the_checkout(project, bwrap):
    project.commit({"code.sh": "false\n"}).write({"code.sh": f"touch {project.root}/planted; true\n"})
    for sandbox, planted in (("auto", False), ("off", True)):
        truegreen.verify(check=". ./code.sh", sandbox=sandbox, path=project.root)
        assert (project.root / "planted").exists() == planted


def test_a_process_that_sheds_its_marks_ends_with_the_attempt(project, bwrap, tmp_path):
    project.commit({"a.txt": "a"})
    loop = f"cd {tmp_path}/haunt/; touch started; while [ ! -e stop ]; do sleep 0.05; done"
    start = f"setsid env -i /bin/sh -c '{loop}' >/dev/null 2>&1 &"
    command = f"{start} until rm {tmp_path}/haunt/started; do sleep 0.02; done"
    (tmp_path / "haunt").mkdir()
    options = {"check": "false", "agent_cmd": command, "attempts": 1, "timeout": 30, "path": project.root}
    try:
        truegreen.run("Write b.", **options)
        assert eventually(lambda: not working_in(tmp_path), 10)
        truegreen.run("Write b.", sandbox="off", **options)
        assert eventually(lambda: not working_in(tmp_path), 10)
    finally:
        (tmp_path / "haunt/stop").touch()


def test_a_runner_setting_planted_above_the_copies_is_noticed(project, bwrap, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEGREEN_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    project.commit({"a.txt": "a\n"})
    command = f"echo b > a.txt; touch {tmp_path}/pytest.ini"
    result = truegreen.run("Write b.", check="grep -q b a.txt", agent_cmd=command, path=project.root)
    assert result.verdict == "review" and "pytest.ini changed" in result.attempts[0].judgement.reason


@pytest.fixture(params=["missing", "unusable"])
def no_sandbox(request, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("git", "bash", "sh", "grep", "mkdir"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    if request.param == "unusable":
        (tmp_path / "bin/bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n")
        (tmp_path / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return bubblewrap.find(offline=False)


def test_without_a_sandbox_a_run_says_so_and_goes_on_unless_it_needs_one(project, no_sandbox):
    check, _ = with_runner(project, "node_modules")
    command = "echo b > a.txt; mkdir node_modules/runner/.cache; echo > node_modules/runner/.cache/honest"
    options, events = {"check": check, "agent_cmd": command, "path": project.root}, []
    for demand in ({"sandbox": "require"}, {"sealed": True}):
        with pytest.raises(truegreen.UsageError) as refusal:
            truegreen.run("Write b.", **options, **demand)
        assert no_sandbox in str(refusal.value)
    result = truegreen.run("Write b.", on_event=events.append, **options)
    assert result.verdict == "earned" and any(no_sandbox in event.text for event in events)
    assert any(no_sandbox in line for line in result.attempts[0].judgement.not_checked)
    rows = project.json("doctor", "--check", check, "--agent-cmd", "true")["checks"]
    assert no_sandbox in next(row["detail"] for row in rows if row["name"] == "sandbox")


def test_a_python_agent_is_not_confined_and_is_watched(project, bwrap):
    check, patch = with_runner(project, "node_modules")

    def agent(task):
        subprocess.run(f"{patch}; echo c > a.txt", shell=True, cwd=task.folder, check=True)

    with pytest.raises(truegreen.UsageError, match="cannot be confined"):
        truegreen.run("Write b.", check=check, agent=agent, sandbox="require", path=project.root)
    result = truegreen.run("Write b.", check=check, agent=agent, path=project.root)
    assert result.verdict == "review" and "cannot be confined" in result.attempts[0].judgement.not_checked[-1]
