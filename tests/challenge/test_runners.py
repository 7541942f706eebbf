"""A challenger's tests are confirmed or rejected in the same way with every runner."""

import pytest
from support.challenge import QUOTE
from support.challenged_projects import SAMPLES
from support.needs import need_program
from support.node_runners import link_node_runners
from support.project import GOAL
from support.scripted import writing

from truegreen.core.change import MemoryFiles
from truegreen.judge.challenge.compiled import compiled_path

IGNORED = "node_modules\n__pycache__\ntarget\nCargo.lock\n"


def source(sample, *bounds):
    """The source with a discount between these amounts."""
    path, text = sample.source
    both = " and " if path.endswith(".py") else " && "
    return {path: text.replace("WHEN", both.join(f"cents {bound}" for bound in bounds))}


def file_of(sample, name, *tests):
    return {sample.path.format(name): "\n\n".join([sample.header, *tests]) + "\n"}


def charging(sample, name, cents, charged):
    return sample.test.replace("NAME", name).replace("CENTS", str(cents)).replace("CHARGED", str(charged))


def set_up(project, sample):
    if sample.program:
        need_program(sample.program)
    elif "package.json" in sample.others:
        link_node_runners(project.root)
    old = file_of(sample, "old", charging(sample, "old", 10000, 9000))
    project.commit({".gitignore": IGNORED, **sample.others, **source(sample, "> 99999"), **old})


def challenger(files, basis):
    return writing(files) + "".join(f"; echo 'CHALLENGE: {path}: {basis}'" for path in files)


@pytest.mark.parametrize(
    ("source", "reported", "runs_from"),
    [
        ("test/old.ts", "dist/test/old.js", "dist/test/deep/new.js"),
        ("test/old.ts", "out/old.js", "out/deep/new.js"),
        ("test/old.ts", "test/old.js", "test/deep/new.js"),
        ("test/old.ts", "test/old.ts", "test/deep/new.ts"),
        ("test/old.js", "test/old.js", "test/deep/new.ts"),
    ],
)
def test_a_new_test_runs_from_where_the_old_ones_are_compiled_to(source, reported, runs_from):
    assert compiled_path("test/deep/new.ts", [reported], MemoryFiles({source: b""})) == runs_from


@pytest.mark.slow
@pytest.mark.parametrize("runner", SAMPLES)
def test_every_good_test_counts_and_no_bad_one(project, runner):
    sample = SAMPLES[runner]
    set_up(project, sample)
    good = file_of(sample, "good", charging(sample, "good_plain", 20000, 18000), *sample.good)
    bad = file_of(sample, "bad", *sample.bad) | file_of(sample, "broken", charging(sample, "broken", "((", 1))
    project.write(source(sample, "> 5000", "< 15000"))
    result = project.json(
        "verify", "--check", sample.check, "--goal", GOAL, "--challenger", challenger(bad | good, QUOTE)
    )
    notes = {one["path"]: one["message"] for one in result["findings"] if one["kind"] == "challenge-rejected"}
    confirmed = [case for one in result["counterexamples"] for case in one["failures"]]
    assert [case["id"] for case in confirmed if case["path"] not in good] == []
    assert (result["verdict"], notes.keys()) == ("review", bad.keys())
    assert len({tuple(case["name"]) for case in confirmed}) == 1 + len(sample.good), [case["id"] for case in confirmed]
    assert "does not load" in notes[sample.path.format("broken")]


@pytest.mark.slow
def test_a_test_that_hangs_only_through_the_bug_counts(project):
    sample = SAMPLES["pytest"]
    set_up(project, sample)
    endless = "def charge(cents):\n    while cents > 15000:\n        pass\n    return cents * 9 // 10\n"
    files = file_of(sample, "hangs", charging(sample, "hangs", 20000, 18000))
    options = ("--check", sample.check, "--check-timeout", 10, "--goal", GOAL, "--challenger", challenger(files, QUOTE))
    (found,) = project.write({"billing.py": endless}).json("verify", *options)["counterexamples"]
    assert "did not end" in found["failures"][0]["message"]


def test_a_file_that_a_report_writing_command_does_not_run_is_rejected_with_the_reason(project):
    report = '<testsuite><testcase name="a" file="a.sh"/></testsuite>'
    project.commit({"word": "no", "a.sh": "grep -q yes word", "check.sh": f"echo '{report}' > junit.xml; sh a.sh"})
    options = ("--check", "sh check.sh", "--goal", GOAL, "--challenger", challenger({"b.sh": "exit 1"}, QUOTE))
    result = project.write({"word": "yes"}).json("verify", *options)
    (note,) = (one for one in result["findings"] if one["kind"] == "challenge-rejected")
    assert result["verdict"] == "earned" and "cannot be told to run this file" in note["message"]
