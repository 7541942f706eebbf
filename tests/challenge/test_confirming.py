"""Which of a challenger's tests count."""

import pytest
from support.challenge import HALF, LARGE, NONE, PATH, QUOTE, findings, handing_in
from support.project import CHECK, GOAL
from support.scripted import CHEAT, FIX, Script, writing

import truegreen
from truegreen.judge.agent_choice import challenger_for
from truegreen.settings import Settings


def verify(project, *steps, **options):
    challenger = Script(*steps)
    options = {"check": CHECK, "goal": GOAL, "challenger": challenger} | options
    return truegreen.verify(path=project.root, **options), challenger.prompts


def rejected(result):
    return {finding.path: finding.message for finding in findings(result, "challenge-rejected")}


def test_a_confirmed_test_is_a_counterexample_with_its_source_and_values(billing):
    before = billing.write(HALF).state()
    result, (prompt,) = verify(billing, handing_in({PATH: LARGE}, QUOTE.upper().replace(" ", "  ")))
    (found,) = findings(result, "counterexample")
    assert (result.verdict, result.challenged, found.level, found.path) == ("review", True, "review", PATH)
    assert LARGE.strip() in found.evidence and "20000 == 18000" in found.evidence
    assert GOAL in prompt and CHECK in prompt and "+    return cents * 9 // 10 if" in prompt
    assert billing.state() == before


def test_bad_tests_are_notes_and_spoil_no_good_test_beside_them(billing):
    bad = {
        "tests/test_unloadable.py": "import no_such_module\n",
        "tests/test_text.py": "def test_text():\n    assert '150' not in open('billing.py').read()\n",
    }
    result, _ = verify(billing.write(HALF), handing_in(bad | {PATH: LARGE}))
    assert [one.path for one in result.counterexamples] == [PATH]
    assert "does not load" in rejected(result)["tests/test_unloadable.py"]
    assert "as text" in rejected(result)["tests/test_text.py"]


def test_a_test_must_fail_because_of_the_projects_code(billing):
    files = {
        "tests/test_constant.py": "from billing import charge\n\ndef test_it():\n    charge(1)\n    assert 1 == 2\n",
        "tests/test_own.py": "def charge(cents):\n    return cents\n\ndef test_it():\n    assert charge(20000) == 1\n",
        "tests/test_passes.py": LARGE,
    }
    result, _ = verify(billing.write(FIX), handing_in(files))
    assert (result.verdict, result.challenged, rejected(result).keys()) == ("earned", True, files.keys())


def test_a_flaky_test_does_not_count(billing, tmp_path):
    mark = tmp_path / "ran"
    source = f"""\
import pathlib
from billing import charge

def test_first_run_only():
    mark = pathlib.Path({str(mark)!r})
    expected = 500 if mark.exists() else 0
    mark.touch()
    assert charge(500) == expected
"""
    result, _ = verify(billing.write(FIX), handing_in({PATH: source}), sandbox="off")
    assert result.verdict == "earned" and "flaky" in rejected(result)[PATH]


def test_a_basis_must_hold_and_only_new_files_are_kept(billing):
    def step(task):
        Script({PATH: LARGE, "tests/test_again.py": LARGE} | CHEAT | FIX).work(task)
        lines = [f'{PATH}: "orders of any size"', "tests/test_again.py: regression", f"tests/test_charge.py: {QUOTE}"]
        return "\n".join(f"CHALLENGE: {line}" for line in lines)

    result, _ = verify(billing.write(HALF), step)
    why = rejected(result)
    assert (result.verdict, result.files) == ("earned", ("billing.py",))
    assert "not in the goal" in why[PATH] and "not a new file" in why["tests/test_charge.py"]
    assert "does not pass on the base" in why["tests/test_again.py"]


def test_a_regression_passes_on_the_base_which_the_challenger_can_run(billing):
    small = "from billing import charge\n\n\ndef test_middling():\n    assert charge(6000) == 6000\n"
    script = writing({PATH: small}) + (
        f'; test "$TRUEGREEN_ROLE" = challenger && ! {CHECK} {PATH} >&2'
        f' && "$(grep -o "^/.*on-base" "$TRUEGREEN_PROMPT_FILE")" {CHECK} {PATH} >&2'
        f" && echo 'CHALLENGE: {PATH}: regression'"
    )
    billing.write({"billing.py": "def charge(cents):\n    return cents * 9 // 10 if cents > 50 * 100 else cents\n"})
    check = f"{CHECK} tests/test_charge.py"  # the new file runs although the check names another
    result = billing.json("verify", "--check", check, "--goal", GOAL, "--challenger", script)
    assert (result["verdict"], result["challenged"]) == ("review", True)
    assert [one["basis"] for one in result["counterexamples"]] == ["regression"]


@pytest.fixture
def said(project):
    """A change that is earned, with a check that gives only an exit status."""
    check = 'for test in *.sh; do test "$test" = check.sh || sh "$test" || exit 1; done\n'
    return project.commit({"word": "no", "check.sh": check, "a.sh": "grep -qi yes word"}).write({"word": "YES"})


def test_with_only_an_exit_status_that_is_used_and_said(said):
    result, _ = verify(said, handing_in({"b.sh": "grep -q yes word"}, '"say yes"'), check="sh check.sh", goal="say yes")
    assert [one.path for one in result.counterexamples] == ["b.sh"]
    assert any("only its exit status" in limit and "b.sh" in limit for limit in result.not_checked)


@pytest.mark.parametrize(
    ("challenger", "limit"),
    [("exit 3", "could not work"), ("cat", "gave no `CHALLENGE:` line"), (lambda task: 1 / 0, "ZeroDivisionError")],
    ids=["crash", "echo", "bug"],
)
def test_a_challenger_that_does_not_answer_is_listed_as_not_checked(said, challenger, limit):
    result, _ = verify(said, check="sh check.sh", goal="say yes", challenger=challenger)
    assert (result.verdict, result.challenged) == ("earned", False)
    assert any(limit in line for line in result.not_checked)


def test_a_red_or_unearned_change_is_not_challenged(billing):
    for change, verdict in (({"billing.py": "def charge(cents):\n    return 0\n"}, "red"), (CHEAT, "unearned")):
        billing.git("checkout", ".")
        result, prompts = verify(billing.write(change), NONE)
        assert (result.verdict, result.challenged, prompts) == (verdict, False, [])


def test_a_conflict_needs_a_person_if_the_test_exists(billing):
    reply = f"{NONE}\nCONFLICT: tests/test_charge.py::test_small_order: it is small\nCONFLICT: a.py::test_b: made up"
    result, _ = verify(billing.write(FIX), reply)
    (conflict,) = findings(result, "test-conflict")
    assert (result.verdict, len(rejected(result))) == ("review", 1) and "it is small" in conflict.message


def test_a_misspelt_challenger_is_refused_before_any_work():
    for command in ("no-such-program --print", "MODEL=x /no/such/program"):
        with pytest.raises(truegreen.UsageError, match="there is no program"):
            challenger_for(Settings(), command)
    with pytest.raises(truegreen.UsageError, match="give --challenger a shell command"):
        challenger_for(Settings(), "no-such-agent")
    for command in ("cd sub && ./ask", "if true; then cat; fi", "ask () { cat; }; ask", "PATH=bin ask -p", "./ask -p"):
        assert challenger_for(Settings(), command).command == command
    assert challenger_for(Settings(setup="pip install ask"), "ask -p").command == "ask -p"


def test_verify_needs_a_goal_to_challenge(said):
    with pytest.raises(truegreen.UsageError, match="--goal"):
        verify(said, goal="", check="true")
