"""What promised.txt lists must stay. More may be added: TRUEGREEN_PIN=1 writes the additions into that file."""

import inspect
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from support import interface
from support.batch import QUICK, arguments, batch_file
from support.project import CHECK, FIXED, GOAL, TESTS
from support.scripted import CHEAT, FIX, drive, writing, wrong

import truegreen
from truegreen.batch.spec import TaskSpec
from truegreen.cli import main, plan, runs
from truegreen.settings import Settings

PIN = Path(__file__).with_name("promised.txt")
RULE = '[[rule]]\nname = "no-mocks"\ntext = "Pass it in."\nforbid_imports = ["mock"]\n'
HELD = "from billing import charge\n\n\ndef test_larger():\n    assert charge(20000) == 18000\n"


def hold(now, *kinds):
    """Compare with the promised sections of the same names, or whose first word is one of `kinds`."""
    promised = interface.read(PIN.read_text())
    own = {name: lines for name, lines in promised.items() if name in now or name.split()[0] in kinds}
    assert interface.breaks(own, now) == []
    if os.environ.get("TRUEGREEN_PIN"):
        for name, lines in now.items():
            known = {line.partition(": ")[0] for line in promised.setdefault(name, [])}
            promised[name] += [line for line in lines if line.partition(": ")[0] not in known]
        sections = ("\n".join([f"[{name}]", *lines, ""]) for name, lines in promised.items())
        PIN.write_text("\n".join([PIN.read_text().partition("\n[")[0], *sections]))
    else:
        assert own


def test_the_library():
    hold(interface.library(), "library", "function", "class")


def test_the_flags():
    hold(interface.commands(), "command")


def test_the_keys_of_settings_and_batch_files():
    hold(interface.files(), "keys")


@pytest.fixture
def shop(billing, tmp_path, monkeypatch):
    """The billing project, with an empty home folder and no agent program within reach."""
    (programs := tmp_path / "bin").mkdir()
    for name in ("git", "sh", "bash"):
        (programs / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{Path(sys.executable).parent}")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "held/tests").mkdir(parents=True)
    (tmp_path / "held/tests/test_more.py").write_text(HELD)
    return billing.commit({"truegreen.toml": f'check = "{CHECK}"\nsandbox = "off"\n{RULE}'})


class Calls:
    """Runs commands with --json, and keeps their exit codes by the name of the occasion."""

    def __init__(self, project):
        self.project, self.codes = project, []

    def __call__(self, occasion, *args):
        done = self.project.truegreen(*args, "--json")
        self.codes.append(f"{done.returncode} {occasion}")
        return json.loads(done.stdout)


def test_run_resume_show_and_runs(shop, tmp_path):
    call = Calls(shop)
    agent = f"if [ $TRUEGREEN_ATTEMPT = 1 ]; then {writing(CHEAT)}; else {writing(FIX)}; fi"
    failed = call("run cannot start its agent", "run", GOAL, "--check", QUICK, "--agent-cmd", "exit 127")
    unfinished = call("show of an unfinished run", "show")
    cheated = call("run is unearned", "run", GOAL, "--agent-cmd", agent, "--attempts", 1, "--no-apply")
    resumed = call("resume is earned", "resume", "--attempts", 2)

    def costly(task):
        (task.folder / "billing.py").write_text(FIXED)
        failure, calls = truegreen.Failure("crash", "late", 1.0), (truegreen.ToolCall("edit", "billing.py"),)
        return truegreen.Reply("Done.", 0.5, 10, 5, failure, tool_calls=calls)

    drive(shop, costly, holdout=tmp_path / "held")
    shown, listed = call("show", "show"), call("runs", "runs")
    assert cheated.keys() == resumed.keys() == shown.keys()
    now = {
        "json of run, resume and show": interface.shape(cheated, resumed, shown),
        "json of show, for an unfinished run": interface.shape(unfinished),
        "json of runs": interface.shape(listed),
        "json of an error": interface.shape(failed),
        "exit codes of runs": call.codes,
    }
    hold(now)


def test_verify_and_scan(shop, tmp_path):
    call = Calls(shop)
    shop.write(wrong(1))
    red = call("verify is red", "verify", "--check", QUICK)
    shop.write(FIX)
    earned = call("verify is earned", "verify", "--holdout", tmp_path / "held")
    shop.git("checkout", ".")
    shop.write(CHEAT)
    unearned = call("verify is unearned", "verify")
    scans = [shop.json("scan")]
    shop.write({"tests/test_charge.py": TESTS, "truegreen.toml": "allow = 'tests/'"})
    scans += [call("scan is review", "scan"), call("scan is review, with --fail-on", "scan", "--fail-on", "unearned")]
    call("an unknown flag", "scan", "--frobnicate")
    assert red.keys() == scans[0].keys()
    now = {
        "json of verify and scan": interface.shape(red, earned, unearned, *scans),
        "exit codes of verdicts": call.codes,
    }
    hold(now)


def test_rules_and_doctor(shop):
    call = Calls(shop)
    listed = call("rules", "rules")
    call("rules check finds nothing", "rules", "check")
    well = call("doctor finds no problem", "doctor", "--agent-cmd", "true", "--check", QUICK)
    call("doctor finds a problem", "doctor", "--agent-cmd", "true", "--check", "no-such-program")
    shop.write({"more.py": "import mock\n"})
    checked = call("rules check finds a violation", "rules", "check")
    now = {
        "json of rules": interface.shape(listed),
        "json of rules check": interface.shape(checked),
        "json of doctor": interface.shape(well),
        "exit codes of rules and doctor": call.codes,
    }
    hold(now)


def test_batch(shop):
    call = Calls(shop)
    file = batch_file(shop, {"cheat": writing(CHEAT), "fix": writing(FIX)}, tasks=[{"check": CHECK, "holdout": "held"}])
    call("batch is unfinished", *arguments(file, "--no-run"))
    compared = call("batch has a verdict for every run", *arguments(file))
    file.write_text(f'{file.read_text()}\n[[agent]]\nname = "lost"\ncmd = "exit 127"\n')
    troubled = call("batch has an error", *arguments(file))
    now = {"json of batch": interface.shape(compared, troubled), "exit codes of batch": call.codes}
    hold(now)


def test_an_interruption(monkeypatch):
    def interrupted(args):
        raise KeyboardInterrupt

    monkeypatch.setattr(runs, "execute", interrupted)
    hold({"exit code of Ctrl-C": [str(main(["runs"]))]})


@pytest.mark.parametrize(
    ("was", "now", "breaks"),
    [
        (["a = None"], ["a = None", "b = None"], False),
        (["a = None"], ["b = None"], True),
        (["a = None"], ["a = None", "b, required"], True),
        (["a at 1, required"], ["a at 1 = None"], False),
        (["a at 1, required"], ["a at 2, required"], True),
        (["a: null | text"], ["a: text", "b: number"], False),
        (["a: text"], ["a: null | text"], True),
        (["a: list", "a[].b: text"], ["a: list", "a[].c: text"], True),
    ],
)
def test_an_addition_passes_and_a_removal_or_a_rename_fails(was, now, breaks):
    assert bool(interface.breaks({"one": was}, {"one": now, "other": ["x, required"]})) == breaks


@pytest.mark.parametrize("name", ["run", "verify", "scan", "resume", "apply"])
def test_flags_and_keywords_have_the_same_names(name):
    """The differences are those that docs/reference/library.md lists."""
    flags = {flag for action in interface.parsers()[name]._actions for flag in action.option_strings}
    flags = {flag.removeprefix("--").removeprefix("no-").replace("-", "_") for flag in flags}
    flags = {"agent_args" if flag == "agent_arg" else flag for flag in flags} - {
        "json",
        "format",
        "fail_on",
        "goal_file",
        *plan.OPTIONS,
    }
    keywords = inspect.signature(getattr(truegreen, name)).parameters
    own = {
        "path",
        "on_event",
        *(("agent", "examiner", "reviewer", "challenger", "fallback") if name == "resume" else ()),
        *plan.OPTIONS,
    }
    assert flags == {key for key, one in keywords.items() if one.kind is one.KEYWORD_ONLY} - own


def test_settings_keywords_and_batch_tasks_have_the_same_names():
    keywords = inspect.signature(truegreen.run).parameters.keys()
    only_in_settings = {"rule", "service", "evidence_limit", "challenge_at_stop", "deliver_counterexamples"}
    assert set(Settings.__struct_fields__) - keywords == only_in_settings
    assert set(TaskSpec.__struct_fields__) - keywords == {"name", "repo", "base"}
