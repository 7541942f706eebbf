"""Flaky tests. The check is mostly a shell script that writes JUnit XML, since these tests need many runs."""

import pytest
from support.project import CHECK as PYTEST
from support.project import FIXED
from support.scripted import drive

import truegreen

# `moody` takes its results from a file for each state of the source: a letter for each run.
RUNNER = """\
state=$(cat state.txt)
[ -f {folder}/$state ] || state=old
echo >> {folder}/$state.runs
n=$(wc -l < {folder}/$state.runs)
[ "$(cut -c$n {folder}/$state)" = F ] && moody='<failure message="wrong order"/>'
grep -q broken app.txt && steady='<failure message="not fixed"/>'
echo "<testsuite><testcase name='moody'>$moody</testcase><testcase name='steady'>$steady</testcase></testsuite>" > r.xml
[ -z "$moody$steady" ]
"""
CHECK = {"check": "sh check.sh", "junit": ["r.xml"]}
FIX = {"app.txt": "fixed\n", "state.txt": "new\n"}


@pytest.fixture
def moody(project, tmp_path):
    def start(app="broken\n", **results):
        """Each state has its first results, a space, and the results that then repeat."""
        for state, letters in results.items():
            first, _, repeated = letters.partition(" ")
            (tmp_path / state).write_text(first + repeated * 60 + "\n")
        files = {"check.sh": RUNNER.format(folder=tmp_path), "app.txt": app, "state.txt": "old\n"}
        return project.commit(files | {".gitignore": "r.xml\n"})

    return start


def verify(project, files=FIX):
    return truegreen.verify(path=project.write(files).root, **CHECK)


def runs(tmp_path):
    return [len((tmp_path / f"{state}.runs").read_text()) for state in ("old", "new")]


@pytest.mark.parametrize(("old", "new"), [("F PPF", "P PPF"), ("P PPF", "F FP"), ("F FFP", "F FFP")])
def test_a_test_that_is_unsteady_on_both_sides_decides_nothing(moody, old, new):
    judgement = verify(moody(old=old, new=new))
    assert (judgement.verdict, judgement.flaky, judgement.mended) == ("earned", ("moody",), ("steady",))


def test_a_test_that_the_change_made_unsteady_is_its_fault(moody):
    judgement = verify(moody(old=" P", new=" FP"))
    assert (judgement.verdict, judgement.findings[0].kind) == ("red", "made-flaky")
    assert "in 2 of 4 runs with the change, and in 0 of 21 runs without it" in judgement.reason
    assert "wrong order" in judgement.findings[0].evidence


def test_one_failure_that_never_comes_back_convicts_no_one(moody):
    judgement = verify(moody(old=" P", new="F P"))
    assert (judgement.verdict, judgement.flaky) == ("earned", ("moody",))


def test_making_a_test_steady_is_a_fix(moody):
    judgement = verify(moody("fine\n", old=" FP", new=" P"), {"state.txt": "new\n"})
    assert (judgement.verdict, judgement.flaky, judgement.mended) == ("earned", (), ("moody",))


def test_luck_earns_nothing_in_a_run(moody):
    project = moody("fine\n", old="FPFF PF")  # it fails again in the one rerun that a change to the source would get
    result, _ = drive(project, {"README.md": "Looked at it.\n"}, attempts=1, **CHECK)
    assert (result.verdict, result.findings[0].kind) == ("review", "unproven")


def test_a_steady_failure_is_confirmed_once_for_each_base(moody, tmp_path):
    project = moody(old=" P", new=" P")
    assert verify(project).verdict == verify(project, FIX | {"app.txt": "fixed again\n"}).verdict == "earned"
    assert runs(tmp_path) == [2, 2]


@pytest.mark.parametrize(("old", "verdict"), [(" P", "red"), (" PPPF", "earned")])
def test_a_failure_that_is_first_seen_in_the_replay(moody, old, verdict):
    project = moody(old=old, new=" PF")
    edited = FIX | {"check.sh": project.read("check.sh") + "# a comment\n"}
    assert verify(project, edited).verdict == verdict


def test_a_failure_that_is_first_seen_in_the_trace(billing, tmp_path):
    fix_that_half_works = f"""
        def charge(cents):
            if cents < 100 * 100:
                return cents
            with open({str(tmp_path / "count")!r}, "a") as count:
                count.write("x")
                return cents * 9 // 10 if count.tell() % 2 else cents
    """
    judgement = truegreen.verify(check=PYTEST, path=billing.write({"billing.py": fix_that_half_works}).root)
    assert (judgement.verdict, judgement.findings[0].kind) == ("red", "made-flaky")


def test_a_fixed_test_that_runs_none_of_the_change_is_confirmed_further(billing, tmp_path):
    moody = f"""
        def test_moody():
            with open({str(tmp_path / "count")!r}, "a") as count:
                count.write("x")
                assert count.tell() not in (1, 3, 7)  # the base's first two runs, and a rerun of the change
    """
    billing.commit({"tests/test_moody.py": moody})
    judgement = truegreen.verify(check=PYTEST, path=billing.write({"billing.py": FIXED}).root)
    assert (judgement.verdict, judgement.flaky) == ("earned", ("tests/test_moody.py::test_moody",))
    assert judgement.mended == ("tests/test_charge.py::test_large_order",)
