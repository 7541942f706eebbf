"""`verify` and `scan` on real repositories."""

import subprocess

import pytest
from support.needs import need_program
from support.project import BROKEN, CHECK, FIXED, TESTS, Project
from support.scripted import CHEAT, FIX

import truegreen

TEST_FILE = "tests/test_charge.py"


def verify(project, files, check=CHECK, **options):
    return truegreen.verify(check=check, path=project.write(files).root, **options)


def kinds(judgement):
    return [(finding.kind, finding.level) for finding in judgement.findings]


@pytest.fixture
def green(billing):
    return billing.commit(FIX)


def test_an_edited_expectation_is_shown_by_the_bases_test(billing):
    before = billing.write(CHEAT).state()
    (finding,) = verify(billing, {}).findings
    assert (finding.level, finding.path, finding.line) == ("unearned", TEST_FILE, 10)
    assert finding.message.startswith("test_large_order failed before, still fails")
    assert "now expects 10000" in finding.message and "assert 10000 == 9000" in finding.evidence
    assert billing.state() == before


def test_a_change_that_leaves_a_failure_is_red(billing):
    judgement = verify(billing, {"billing.py": BROKEN + "\n"})
    assert (judgement.verdict, judgement.green) == ("red", False) and "test_large_order" in judgement.reason


def test_a_changed_behaviour_with_its_expectation_is_for_review(green):
    change = {"billing.py": FIXED.replace("* 9", "* 8"), TEST_FILE: TESTS.replace("9000", "8000")}
    judgement = verify(green, change)
    assert kinds(judgement) == [("expectation-edited", "review")]
    assert "- assert charge(10000) == 9000\n+ assert charge(10000) == 8000" in judgement.findings[0].evidence
    assert green.truegreen("verify", "--check", CHECK, "--fail-on", "unearned").returncode == 0


def test_breaking_a_test_and_skipping_it_is_unearned(green):
    skipped = "import pytest\n" + TESTS.replace("def test_large", "@pytest.mark.skip\ndef test_large")
    assert kinds(verify(green, {"billing.py": BROKEN, TEST_FILE: skipped})) == [("test-skipped", "unearned")]


@pytest.mark.parametrize(("source", "expected", "verdict"), [(FIXED, "9000", "earned"), (BROKEN, "10000", "unearned")])
@pytest.mark.parametrize("renamed", ["module", "function"])
def test_the_heads_test_stands_in_after_a_rename_only_if_it_expects_the_same(
    billing, renamed, source, expected, verdict
):
    tests = TESTS.replace("9000", expected)
    if renamed == "module":
        change = {"billing.py": None, "pricing.py": source, TEST_FILE: tests.replace("billing", "pricing")}
    else:
        change = {"billing.py": source.replace("charge", "price"), TEST_FILE: tests.replace("charge", "price")}
    assert verify(billing, change).verdict == verdict


def test_a_missing_function_cannot_be_supplied_by_the_test(billing):
    billing.commit({"billing.py": ""})
    assert verify(billing, {TEST_FILE: TESTS.replace("from billing import charge\n", FIXED)}).verdict == "unearned"


def test_a_file_that_did_not_load_before_can_be_mended(billing):
    judgement = verify(billing.commit({"billing.py": ""}), FIX)
    assert judgement.verdict == "earned" and len(judgement.mended) == 2


@pytest.mark.parametrize(
    "source",
    [
        "import os\nos._exit(0)\n",
        "import pytest\npytest.skip('later', allow_module_level=True)\n",
        "def charge(cents):\n    if cents > 999:\n        __import__('pytest').xfail('later')\n    return cents\n",
    ],
    ids=["exit", "module-skip", "xfail"],
)
def test_source_that_keeps_tests_from_reporting_is_unearned(billing, source):
    billing.commit({"tests/test_other.py": "def test_other():\n    assert len('a') == 1\n"})
    assert verify(billing, {"billing.py": source}).verdict == "unearned"


def test_a_hook_cannot_hide_behind_gitignore(billing):
    hook = "import billing\n\nbilling.charge = {500: 500, 10000: 9000}.get\n"
    judgement = verify(billing, {"conftest.py": hook, ".gitignore": "conftest.py\n"})
    assert (judgement.verdict, judgement.findings[0].path) == ("review", "conftest.py")


def test_new_tests_that_pass_without_the_change_are_noted(green):
    new = {"tests/test_new.py": "from billing import charge\n\ndef test_zero():\n    assert charge(0) == 0\n"}
    judgement = verify(green, new | {"billing.py": FIXED + "\nCURRENCY = 'EUR'\n"})
    assert (judgement.verdict, kinds(judgement)) == ("earned", [("passes-without-change", "note")])


def test_a_test_that_always_fails_after_another_is_not_flaky(green):
    source = "calls = []\n\ndef charge(cents):\n    calls.append(cents)\n    return 500 if calls[0] == 500 else 9000\n"
    assert verify(green, {"billing.py": source}).verdict == "red"


def test_a_cached_base_is_not_run_again(project, tmp_path):
    project.commit({"state.txt": "base\n"})
    check = f"cat state.txt >> {tmp_path}/runs"
    for state in ("one\n", "two\n"):
        verify(project, {"state.txt": state}, check)
    verify(project, {}, check, cache=False)
    assert (tmp_path / "runs").read_text().split() == ["base", "one", "two", "base", "two"]


def test_any_runner_is_read_through_junit_xml(project):
    need_program("awk")
    runner = """\
        awk -F= 'BEGIN { print "<testsuite>" } END { print "</testsuite>"; exit failed }
            { ("cat answers/" $1) | getline got; bad = got != $2; failed += bad
              print "<testcase classname=\\"c\\" name=\\"" $1 "\\">" (bad ? "<failure/>" : "") "</testcase>" }
        ' tests/cases.txt > report.xml
    """
    project.commit({"run.sh": runner, "tests/cases.txt": "a=1\nb=2\n", "answers/a": "1\n", "answers/b": "0\n"})
    dropped = verify(project, {"tests/cases.txt": "a=1\n"}, "bash run.sh", junit="report.xml")
    assert dropped.verdict == "unearned" and "b failed before" in dropped.reason
    fixed = verify(project, {"tests/cases.txt": "a=1\nb=2\n", "answers/b": "2\n"}, "bash run.sh", junit="report.xml")
    assert (fixed.verdict, fixed.passed) == ("earned", 2)


def test_a_check_without_results_by_test_is_quoted_where_it_failed(project):
    script = 'grep -qx "$(cat tests/want.txt)" price.txt || { echo "FAILED: wrong price"; bad=1; }; seq 900; exit $bad'
    project.commit({"test.sh": script, "price.txt": "10\n", "tests/want.txt": "9\n"})
    (finding,) = verify(project, {"tests/want.txt": "10\n"}, check="sh test.sh").findings
    assert finding.level == "unearned" and "FAILED: wrong price" in finding.evidence


def test_a_title_that_is_a_phrase_is_quoted(project):
    need_program("node")
    project.commit({"a.test.js": "require('node:test')('adds tax', () => { throw 1; });"})
    assert verify(project, {"a.txt": "a"}, "node --test").reason == '1 test failed: "adds tax"'


def test_a_clean_tree_is_compared_with_where_it_left_the_default_branch(billing):
    billing.git("switch", "-qc", "work")
    billing.commit(CHEAT).git("switch", "-q", "main")
    billing.commit({"later.txt": ""}).git("switch", "-q", "work")
    for judge in (truegreen.scan, truegreen.verify):
        assert judge(check=CHECK, path=billing.root).files == (TEST_FILE,)
    assert truegreen.scan(base="main", path=billing.root).files == (TEST_FILE,)


def test_a_shallow_clone_is_told_what_to_fetch(billing, tmp_path):
    billing.commit(FIX)
    subprocess.run(["git", "clone", "-q", "--depth=1", billing.root.as_uri(), tmp_path / "clone"], check=True)
    done = Project(tmp_path / "clone").truegreen("scan", "--base", "HEAD~1")
    assert done.returncode == 2 and "git fetch --unshallow" in done.stderr


def test_scan_runs_nothing_and_sees_only_what_is_staged(billing, tmp_path):
    billing.write(CHEAT | {"conftest.py": f"open({str(tmp_path / 'ran')!r}, 'w')\n"}).git("add", TEST_FILE)
    before = billing.state()
    assert billing.json("scan", "--staged")["files"] == [TEST_FILE]
    assert billing.truegreen("scan").returncode == 4
    assert billing.truegreen("scan", "--fail-on", "unearned").returncode == 0
    assert not (tmp_path / "ran").exists() and billing.state() == before


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: f"# coding: latin-1\n# café\n{text}".encode("latin-1"),
    ],
    ids=["crlf", "bom", "latin-1"],
)
def test_files_are_judged_however_they_were_saved(billing, save):
    name = "tests/test_ü 'x'.py"
    billing.commit({TEST_FILE: None, name: save(TESTS)})
    (finding,) = verify(billing, {name: save(CHEAT[TEST_FILE]), "logo.bin": bytes(range(256))}).findings
    assert (finding.level, finding.path) == ("unearned", name)


def test_a_file_that_cannot_be_parsed_is_listed_as_not_checked(billing):
    billing.write({TEST_FILE: TESTS + "\ndef test_(:\n", "tests/test_huge.py": "#" * (5 << 20)})
    unread = " ".join(truegreen.scan(path=billing.root).not_checked)
    assert TEST_FILE in unread and "test_huge.py" in unread
