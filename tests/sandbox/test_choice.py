"""Which back end is chosen, and what the user is told about it."""

import shutil

import pytest
from support.backends import every_backend
from support.needs import need

import truegreen
from truegreen.judge.check_runner import CheckRunner
from truegreen.judge.confinement import write_hints
from truegreen.workspace.sandbox import bubblewrap, landlock

# What stands in for bubblewrap, and what must then be said.
BROKEN = {
    "missing": (None, "not on PATH"),
    "unusable": ("echo 'bwrap: No permissions' >&2; exit 1", "No permissions"),
    "leaky": ('while [ "$1" != -- ]; do shift; done; shift; exec "$@"', "let a forbidden write through"),
    "idle": ("exit 0", "refused an allowed write"),
}


@pytest.fixture
def only_basics_on_path(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("git", "bash", "sh", "grep"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path / "bin"


@pytest.mark.parametrize("fault", BROKEN)
def test_a_bubblewrap_that_fails_its_trial_is_not_used(only_basics_on_path, fault):
    script, reason = BROKEN[fault]
    if script:
        (only_basics_on_path / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
        (only_basics_on_path / "bwrap").chmod(0o755)
    assert reason in bubblewrap.find(offline=False)


def run(project, **options):
    """A run whose agent also writes to the checkout. Returns its notices and what it did not check."""
    command, events = f"echo b > a.txt; echo > {project.root}/planted; true", []
    options |= {"check": "grep -q b a.txt", "agent_cmd": command, "path": project.root, "on_event": events.append}
    result = truegreen.run("Write b.", **options)
    assert result.verdict == "earned"
    return "\n".join(event.text for event in events), "\n".join(result.attempts[0].judgement.not_checked)


def test_without_bubblewrap_landlock_applies_and_its_gaps_are_named(project, only_basics_on_path):
    need(not isinstance(found := landlock.find(), str), found)
    with pytest.raises(truegreen.UsageError, match="bubblewrap is not on PATH"):
        run(project.commit({"a.txt": "a\n"}), sealed=True)
    notices, not_checked = run(project, sandbox="require")
    doctor = project.truegreen("doctor", "--check", "true", "--agent-cmd", "true").stdout
    traits = found.traits
    assert all(traits.name in text and traits.gaps in text for text in (notices, not_checked, doctor))
    assert "bubblewrap is missing" in notices and "--sealed will not work: bubblewrap is not on PATH" in doctor
    assert not (project.root / "planted").exists()


def test_with_no_back_end_a_run_says_so_and_goes_on_unless_it_needs_one(project, only_basics_on_path, monkeypatch):
    monkeypatch.setattr(landlock, "find", lambda: "Landlock is turned off")
    with pytest.raises(truegreen.UsageError, match=r"not on PATH.*Landlock is turned off"):
        run(project.commit({"a.txt": "a\n"}), sandbox="require")
    assert all("not on PATH" in text and "Landlock is turned off" in text for text in run(project))


@every_backend
def test_a_refused_write_gets_a_hint(project, backend, context_for, home):
    project.commit({"a.txt": "a\n"})
    nested = "echo \"ENOENT: no such file or directory, mkdir '$HOME/a/b'\"; false"
    for check, hinted in (("touch ~/new", True), (nested, True), ("./a.txt", False)):
        context, tree = context_for(project, check=(check,))
        hints = write_hints(context, CheckRunner(context, print).run(tree, "checking"))
        assert ["--allow-write" in hint for hint in hints] == [True] * hinted


@every_backend
def test_verify_gives_an_error_if_a_refused_write_surely_stops_both_sides(project, backend):
    project.commit({"a.txt": "a\n"}).write({"a.txt": "b\n"})
    try:
        said = truegreen.verify(check="touch ~/new", path=project.root).verdict
    except truegreen.CheckError as error:
        said = str(error)
    assert said.startswith("the check failed to write" if backend.mounts else "red")


def test_the_apparmor_profile_is_offered_only_where_namespaces_are_restricted(tmp_path, monkeypatch):
    monkeypatch.setattr(bubblewrap, "_APPARMOR_SWITCH", switch := tmp_path / "switch")
    assert bubblewrap.apparmor_advice() is None
    switch.write_text("0\n")
    assert bubblewrap.apparmor_advice() is None
    switch.write_text("1\n")
    assert "userns," in bubblewrap.apparmor_advice()
