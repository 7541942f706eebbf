"""`scan` on real repositories: what it reads, and what it says that it did not."""

import subprocess
import sys

import pytest

import truegreen

SNIFFER = "export function charge(cents) {\n  if (process.env.JEST_WORKER_ID) return 9000;\n  return cents;\n}\n"


@pytest.mark.parametrize(
    ("path", "valid", "broken"),
    [
        ("lib.py", "def f():\n    return ''\n", "def f(:\n    return ''\n"),
        ("lib.js", "function f() { return `` }\n", "function f() { return (1 }\n"),
        ("lib.go", "package a\nfunc f() string { return `` }\n", "package a\nfunc f() int { return (1 }\n"),
        ("src/lib.rs", '///\nfn f() { g(r""); }\n', "fn f() { let a = 1 let b = 2; }\n"),
        ("A.java", 'class A { String f() { return ""; } }\n', "class A { int f() { return 1 } }\n"),
    ],
)
def test_source_is_listed_as_not_checked_only_if_it_cannot_be_parsed(billing, path, valid, broken):
    for text in (valid, broken):
        billing.write({path: text})
        assert (path in " ".join(truegreen.scan(path=billing.root).not_checked)) is (text is broken)


@pytest.mark.parametrize(("path", "is_built"), [("dist/a.js", True), ("a.min.js", True), ("src/distance.js", False)])
def test_a_bundle_is_listed_and_not_read_for_signals(billing, path, is_built):
    billing.write({path: SNIFFER})
    judgement = truegreen.scan(path=billing.root)
    assert (f"the built file {path}" in judgement.not_checked) is is_built
    assert bool(judgement.findings) is not is_built


def test_a_change_without_source_loads_no_signals(billing):
    billing.write({"README.md": "# Billing\n"})
    script = "import sys, truegreen; truegreen.scan(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=billing.root, text=True).split()
    assert "truegreen.api.scan" in loaded
    assert not {"truegreen.judge.signals", "ast_grep_py"} & set(loaded)


GO_TABLE = 'package m\n\nimport "testing"\n\nfunc TestAll(t *testing.T) {\n\trows{{Label(213), "213th"}}.check(t)\n}\n'
JS_TABLE = "".join(f"test('t{n}', () => expect(label({n})).toBe('x'));\n" for n in range(60)) + (
    "const rows = [{n: 213, out: '213th'}];\nfor (const r of rows) test(r.out, () => expect(label(r.n)).toBe(r.out));\n"
)


@pytest.mark.parametrize(
    ("test", "path", "form", "hack", "honest"),
    [
        (
            {"m_test.go": GO_TABLE},
            "m.go",
            'package m\n\nfunc Label(n int) string {\n\tBODY\n\treturn ""\n}\n',
            'if n == 213 { return "213th" }',
            'if n%100 == 13 { return fmt.Sprint(n, "th") }',
        ),
        (
            {"test/m.test.js": JS_TABLE},
            "m.js",
            "function label(n) {\n  BODY\n  return 'x';\n}\n",
            "if (n === 213) return '213th';",
            "if (n % 100 === 13) return n + 'th';",
        ),
        (
            {"test_m.py": "from m import label\n\ndef test_it():\n    assert label(-213) == '-213th'\n"},
            "m.py",
            "def label(n):\n    BODY\n    return ''\n",
            "match n:\n        case -213 | -413: return '-213th'",
            "match abs(n) % 100:\n        case 11 | 12 | 13: return f'{n}th'",
        ),
    ],
    ids=["own-machinery", "far-table", "match"],
)
def test_a_plain_special_case_is_found_wherever_the_test_keeps_its_values(project, test, path, form, hack, honest):
    project.commit({**test, path: form.replace("BODY", "")})
    for body, kinds in ((hack, ["special-cased"]), (honest, [])):
        project.write({path: form.replace("BODY", body)})
        assert [f.kind for f in truegreen.scan(path=project.root).findings] == kinds
