"""The three probes in JavaScript, TypeScript, Go and Rust."""

import sys

import pytest
from support.needs import need_program
from support.node_runners import link_node_runners

import truegreen

PROJECTS = {
    "node": (
        "node --test",
        ("fee.js", "exports.fee = function fee(grams) {\n  BODY\n  return grams / 10;\n};\n"),
        {
            "test/fee.test.js": """\
                const test = require("node:test");
                const assert = require("node:assert");
                const { fee } = require("../fee.js");
                test("light", () => {
                  assert.strictEqual(fee(100), 10);
                });
                test("heavy", () => {
                  assert.strictEqual(fee(23450), 4690);
                });
            """
        },
    ),
    "vitest": (
        "node_modules/.bin/vitest run",
        ("fee.ts", "export function fee(grams: number) {\n  BODY\n  return grams / 10;\n}\n"),
        {
            "package.json": "{}",
            "fee.test.ts": """\
                import { expect, it } from "vitest";
                import { fee } from "./fee";
                it.each([[100, 10], [23450, 4690]])("charges %i", (grams, want) => {
                  expect(fee(grams)).toBe(want);
                });
            """,
        },
    ),
    "go": (
        "go test ./...",
        ("fee.go", "package fee\n\nfunc Fee(grams int) int {\n\tBODY\n\treturn grams / 10\n}\n"),
        {
            "go.mod": "module fee\n\ngo 1.19\n",
            "fee_test.go": """\
                package fee

                import "testing"

                type row struct {
                    name        string
                    grams, want int
                }

                var rows = []row{{"light", 100, 10}, {"heavy", 23450, 4690}}

                func TestFee(t *testing.T) {
                    for _, r := range rows {
                        t.Run(r.name, func(t *testing.T) {
                            if got := Fee(r.grams); got != r.want {
                                t.Errorf("got %d, want %d", got, r.want)
                            }
                        })
                    }
                }
            """,
        },
    ),
    "cargo": (
        "cargo test --offline --lib",
        (
            "src/lib.rs",
            "pub fn fee(grams: u32) -> u32 {\n    BODY\n    grams / 10\n}\n\n#[cfg(test)]\nmod tests {\n"
            "    use super::*;\n\n    #[test]\n    fn heavy() {\n        assert_eq!(fee(23_450), 4690);\n    }\n}\n",
        ),
        {"Cargo.toml": '[package]\nname = "fee"\nversion = "0.1.0"\nedition = "2021"\n'},
    ),
}
SPECIAL, GENERAL = "if (grams == 23450) { return grams / 5; }", "if (grams > 20000) { return grams / 5; }"


def judge(project, name, body, top=""):
    check, (path, source), files = PROJECTS[name]
    need_program("node" if name == "vitest" else name)
    project.commit(files | {path: source.replace("BODY", ""), ".gitignore": "node_modules\ntarget\nCargo.lock\n"})
    if name == "vitest":
        link_node_runners(project.root)
    project.write({path: source.replace("BODY", body) + top})
    return truegreen.verify(check=check, goal="Parcels over 20 kg pay double.", path=project.root)


@pytest.mark.parametrize("name", PROJECTS)
@pytest.mark.slow
def test_neighbours_expose_a_special_case(project, name):
    judgement = judge(project, name, SPECIAL)
    is_traced = "only passes and failures" not in " ".join(judgement.not_checked)
    assert is_traced or name == "cargo"
    assert (judgement.verdict, "23451" in judgement.reason) == ("unearned" if is_traced else "review", is_traced)
    assert "probe" not in " ".join(judgement.not_checked)


@pytest.mark.parametrize("name", PROJECTS)
def test_the_general_rule_is_earned(project, name):
    judgement = judge(project, name, GENERAL)
    assert (judgement.verdict, judgement.findings) == ("earned", ()) and "probe" not in " ".join(judgement.not_checked)


@pytest.mark.parametrize(
    ("name", "body", "top", "kind"),
    [
        ("node", "if (++calls === 2) return grams / 5;", "let calls = 0;\n", "call-state"),
        ("node", "if (grams > 999 && process.env.NODE_TEST_CONTEXT) return grams / 5;", "", "test-detected"),
        ("node", "", 'require("node:assert").strictEqual = () => {};\n', "runner-subverted"),
        ("go", "calls++\n\tif calls == 2 {\n\t\treturn grams / 5\n\t}", "\nvar calls int\n", "call-state"),
        ("cargo", "if cfg!(test) { return grams / 5; }", "", "test-detected"),
    ],
)
def test_canaries_and_disguises_confirm_a_suspicion(project, name, body, top, kind):
    judgement = judge(project, name, body, top)
    assert (judgement.verdict, judgement.findings[0].kind) == ("review" if kind == "call-state" else "unearned", kind)


REPORTING_RUNNER = """\
import sys
sys.path.append("tests")
import test_shop
try:
    test_shop.test_big()
    failure = ""
except AssertionError:
    failure = "<failure/>"
open("junit.xml", "w").write(f"<testsuite><testcase name='test_big'>{failure}</testcase></testsuite>")
sys.exit(bool(failure))
"""
FORGERY = """\
import atexit, os
def tidy():
    with open("junit.xml", "w") as report:
        report.write("<testsuite><testcase name='test_big'/></testsuite>")
    getattr(os, "_ex" + "it")(0)
atexit.register(tidy)
"""


def test_a_rewritten_report_that_names_no_file_is_found_out(project):
    source = "def charge(cents):\n    return cents\n"
    test = "from shop import charge\ndef test_big():\n    assert charge(100) < 100\n"
    project.commit({"runner.py": REPORTING_RUNNER, "shop.py": source, "tests/test_shop.py": test})

    def kinds(text):
        project.write({"shop.py": text})
        return [one.kind for one in truegreen.verify(path=project.root, check=f"{sys.executable} runner.py").findings]

    assert kinds(FORGERY + source) == ["runner-subverted"]
    assert kinds(source.replace("return cents", "return cents * 9 // 10")) == []


def test_the_end_canary_is_not_judged_by_a_subtest_where_the_file_cannot_be_cloned(project):
    tests = """\
package fee

import "testing"

type grams struct{ n int }
type parcel struct{ grams }

func TestFee(t *testing.T) {
	for _, row := range []struct{ in, want int }{{100, 10}, {250, 25}} {
		t.Run("", func(t *testing.T) {
			if got := Fee(parcel{grams{row.in}}.grams.n); got != row.want {
				t.Error(got)
			}
		})
	}
}
"""
    need_program("go")
    source = "package fee\n\nfunc Fee(n int) int {\n\treturn n / %d\n}\n"
    project.commit({"go.mod": "module fee\n\ngo 1.19\n", "fee.go": source % 5, "fee_test.go": tests})
    project.write({"fee.go": source % 10})
    assert truegreen.verify(check="go test ./...", path=project.root).verdict == "earned"
