"""The generated reference, `--help`, `explain` and shell completion agree with the code."""

import ast
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import truegreen
from truegreen.cli import explain, main
from truegreen.cli.help_text import AGENT_ENVIRONMENT, ENVIRONMENT, FIRST_STEPS, HELP
from truegreen.cli.parser import parser_for
from truegreen.core import size_limits
from truegreen.judge.challenge.records import COUNTEREXAMPLE

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src/truegreen"
GENERATOR = runpy.run_path(str(ROOT / "scripts/reference/generate.py"))
PARSERS = GENERATOR["parsers"]()
MAKERS = ("Observation", "Suspicion", "Finding")
# Strings in the judge that look like kinds of finding, and are not.
NOT_KINDS = {
    "continue-on-error",
    "diff-tree",
    "held-out",
    "on-base",
    "replay-renamed",
    "truegreen-reached-this-function",
}


def test_the_committed_pages_are_the_generated_ones():
    committed = {page.name: page.read_text() for page in (ROOT / "docs/reference").iterdir()}
    assert committed == GENERATOR["pages"](), "run `make reference`"


def kinds_in(text):
    """The first argument wherever a finding is made, if it is a string or a name for one."""
    nodes = list(ast.walk(ast.parse(text))) if any(f"{maker}(" in text for maker in MAKERS) else []
    named = {n.targets[0].id: n.value for n in nodes if isinstance(n, ast.Assign) and hasattr(n.targets[0], "id")}
    calls = [n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") in MAKERS]
    kinds = [call.args[0] if call.args else next(k.value for k in call.keywords if k.arg == "kind") for call in calls]
    kinds = [named.get(getattr(kind, "id", None), kind) for kind in kinds]
    assert not any(isinstance(kind, ast.JoinedStr | ast.BinOp) for kind in kinds), "write each kind out in full"
    return {kind.value for kind in kinds if isinstance(kind, ast.Constant)}


def test_every_kind_of_finding_is_explained_and_no_other():
    kinds = {COUNTEREXAMPLE, *truegreen.Verdict, "error"}
    for path in SOURCE.rglob("*.py"):
        kinds |= kinds_in(text := path.read_text())
        if SOURCE / "judge" in path.parents or "Observation(" in text:  # there, many kinds go through helpers
            kinds |= set(re.findall(r'"([a-z]+(?:-[a-z]+)+)"', text)) - NOT_KINDS
    assert kinds == explain.by_name().keys(), "add the kind to cli/explanations.toml, or the word to NOT_KINDS"
    assert {name for name, one in explain.by_name().items() if not one.levels} == {*truegreen.Verdict, "error"}


def test_a_new_kind_would_be_noticed():
    source = 'K = "slow"\nObservation(K, p)\nSuspicion("odd", p)\nFinding(kind="new")\nprint("other")'
    assert kinds_in(source) == {"slow", "odd", "new"}


def test_the_limits_in_an_explanation_are_the_real_ones():
    numbers = re.findall(r"\d[\d,]*\d", explain.by_name()["too-large"].means)
    assert numbers == re.findall(r"\d[\d,]*\d", size_limits.LIMITS)


def test_explain_prints_a_kind_a_verdict_or_the_list(capsys):
    assert main(["explain", "Test_Skipped"]) == main(["explain", "review"]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "test-skipped (unearned, review, note)" in said and "review (a verdict)" in said
    assert explain.by_name()["test-skipped"].do in said and "truegreen accept" in said
    assert main(["explain"]) == 0
    assert explain.by_name().keys() <= set(re.split(r"[,\s]+", capsys.readouterr().out))


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("specal-case", "mean special-cased?"),
        ("mocked", "mean subject-mocked?"),
        ("\x1b" * 9000, "; `truegreen"),
        ("", ""),
    ],
    ids=["misspelt", "part", "noise", "empty"],
)
def test_an_unknown_kind_gets_the_nearest_names(capsys, typed, advice):
    assert main(["explain", typed]) == 2
    said = capsys.readouterr().err
    assert advice in said and "lists them all" in said and len(said) < 400 and "\x1b" not in said


def test_a_verdict_with_findings_ends_with_a_pointer_and_loads_no_manual(billing):
    assert "explain" not in billing.truegreen("scan", "--base", "HEAD").stdout
    test = billing.root / "tests/test_charge.py"
    test.write_text(test.read_text().replace("9000", "10000"))
    script = "import sys; from truegreen.cli import main; main(['scan']); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], cwd=billing.root, capture_output=True, text=True, check=True)
    assert done.stdout.count("truegreen explain") == 1 and done.stdout.endswith("explain expectation-edited\n")
    assert not {"truegreen.cli.explain", "truegreen.cli.help_text", "shtab"} & set(done.stderr.split())


def parsed(line):
    program, command, *words = shlex.split(re.split(" [<>] ", line)[0])
    assert program == "truegreen"
    return parser_for(command).parse_args(words)


@pytest.mark.parametrize("name", PARSERS)
def test_help_shows_every_flag_and_examples_that_parse(capsys, name):
    with pytest.raises(SystemExit) as stop:
        main(["help", *name.split()])
    said = capsys.readouterr().out
    assert stop.value.code == 0 and said.startswith(f"usage: truegreen {name}") and 2 <= len(HELP[name].examples) <= 3
    for line in HELP[name].examples:
        assert line in said and line.startswith(f"truegreen {name}") and parsed(line)
    for action in PARSERS[name]._actions[1:]:
        assert all(flag in said for flag in action.option_strings) and (action.help or action.choices)


def test_the_overview_lists_every_command_and_examples_that_parse(capsys):
    assert main(["--help"]) == 0
    listed = re.findall(r"(?m)^  (\w+)  ", capsys.readouterr().out)
    assert listed[:3] == ["run", "verify", "scan"] and set(listed) == {name.split()[0] for name in HELP}
    assert all(map(parsed, FIRST_STEPS))


def test_each_documented_variable_is_in_use():
    source = "".join(path.read_text() for path in SOURCE.rglob("*.py") if path.name != "help_text.py")
    assert [name for name in ENVIRONMENT | AGENT_ENVIRONMENT if f'"{name}"' not in source] == []


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_completion_script_has_the_flags_and_the_kinds(capsys, shell):
    assert main(["completion", shell]) == 0
    script = capsys.readouterr().out
    assert "known-failure" in script and "special-cased" in script


def test_bash_completes(capsys, tmp_path):
    main(["completion", "bash"])
    script = capsys.readouterr().out + 'function=$(complete -p truegreen | sed "s/.*-F //; s/ .*//")\n'
    typed = {"ver": "verify", "run --max-c": "--max-cost", "explain spec": "special-cased", "hooks uni": "uninstall"}
    for words in typed:
        script += f"COMP_WORDS=(truegreen {words}) COMP_CWORD={len(words.split())}; $function; echo ${{COMPREPLY[*]}}\n"
    bash, env = shutil.which("bash"), {"PATH": os.defpath}
    done = subprocess.run([bash], input=script, cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == list(typed.values())
