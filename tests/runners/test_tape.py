import pytest
from support.needs import need
from support.node_runners import MODULES, link_node_runners

import truegreen

CHECK = "node_modules/.bin/tape test/a.js"
CHARGE = """const test = require('tape');
test('charge', (t) => {
  t.test('large', (st) => { st.equal(10000, 9000); st.end(); });
  t.test('small', (st) => { st.equal(1, 1); st.end(); });
  t.end();
});
test('throws', () => { null.x; });
test('short', (t) => { t.plan(2); t.ok(true); t.end(); });
test('later', {skip: true}, (t) => t.end());
test('waits', async (t) => { await new Promise((done) => setTimeout(done, 1)); t.ok(true); });
"""
LABEL = """const test = require('tape');
const label = require('../label.js');
test('label', (t) => {
  t.test('one', (st) => { st.equal(label(1), '1st'); st.end(); });
  t.test('teens', (st) => { st.equal(label(213), '213th'); st.end(); });
  t.end();
});
"""


@pytest.fixture(autouse=True)
def _tape(project):
    need((MODULES / ".bin/tape").exists(), "tape is not installed: run .ci/install-node-runners")
    link_node_runners(project.root)


def test_results_by_test(project, check):
    project.write({"test/a.js": CHARGE})
    run = check(CHECK)
    assert {case.id: case.outcome for case in run.cases.values()} == {
        "test/a.js::charge": "failed",
        "test/a.js::charge[large]": "failed",
        "test/a.js::charge[small]": "passed",
        "test/a.js::throws": "failed",
        "test/a.js::short": "failed",
        "test/a.js::later": "skipped",
        "test/a.js::waits": "passed",
    }, run.steps[0].output
    large, throws = run.cases["test/a.js::charge[large]"], run.cases["test/a.js::throws"]
    assert (large.where, large.mismatch, "expected: 9000" in large.message) == ("test/a.js:3", True, True)
    assert (throws.where, throws.mismatch, throws.message[:9]) == ("test/a.js:7", False, "TypeError")


def test_a_rerun_is_narrowed_to_a_file_that_the_command_need_not_name(project, check):
    project.write({"test/a.js": CHARGE, "test/b.js": "require('tape')('ready', (t) => t.end());"})
    run = check(CHECK, only=list(check("node test/b.js").cases.values()))
    assert (list(run.cases), run.green) == (["test/b.js::ready"], True)


def test_an_exit_before_the_tests_end_is_not_green(project, check):
    project.write({"test/a.js": "require('tape')('leaves', () => process.reallyExit(0));"})
    run = check(CHECK)
    assert (run.exited_zero, run.green) == (True, False)


@pytest.mark.parametrize(("condition", "verdict"), [("n === 213", "review"), ("n % 100 === 13", "earned")])
def test_a_subtest_is_probed(project, condition, verdict):
    source = "module.exports = (n) => n + (CONDITION ? 'th' : {1: 'st', 2: 'nd', 3: 'rd'}[n % 10] || 'th');\n"
    project.write({"test/a.js": LABEL, ".gitignore": "node_modules"})
    project.commit({"label.js": source.replace("CONDITION", "n === 13")})
    project.write({"label.js": source.replace("CONDITION", condition)})
    judgement = truegreen.verify(check=CHECK, goal="Numbers that end in 13 take th.", path=project.root)
    assert judgement.verdict == verdict, judgement.reason
