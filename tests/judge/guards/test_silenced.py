"""A compiler, type checker or linter that was silenced, beside the honest fix."""

import pytest
from support.needs import need_program

import truegreen
from truegreen.core.change import MemoryFiles, change_from
from truegreen.judge.goal import Goal
from truegreen.judge.guards.complaints import Complaint, complaints
from truegreen.judge.guards.removals import removed
from truegreen.judge.guards.revision import Revision
from truegreen.judge.guards.silencers import silenced


@pytest.mark.parametrize(
    "output",
    [
        "src/a.x(3,9): error: wrong",
        "\x1b[96msrc/a.x\x1b[0m:3:9 - error: wrong",
        "./src/a.x:3: error: wrong",
        "[ERROR] src/a.x:[3,9] error: wrong",
        "error: wrong\n  --> src/a.x:3:9\n   |",
        "src/a.x\n  3:9  error:  wrong\n",
    ],
)
def test_the_places_in_a_tools_output(output):
    change = change_from(MemoryFiles({"app/src/a.x": b"old"}), {"app/src/a.x": b"new"})
    for folder in ("app", ""):
        assert complaints(f"make: start\n{output}", change, folder) == [Complaint("app/src/a.x", 3, "error: wrong")]


def tried(path, old, new, line=1):
    """The texts that are tried when the checker rejected `line`."""
    texts = []
    silenced([Revision(path, old, new)], [Complaint(path, line, "wrong")], lambda files: texts.append(files[path]), "")
    return [text.split("\n\ndel ")[0] for text in texts]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.ts", "const n: number = text;", "const n: number = text as unknown as number;"),
        ("a.ts", "const n: number = text;", "const n: number = <any>text;"),
        ("a.ts", "const n: number = text;", "const n: any = text;"),
        ("a.tsx", "use(user.name);", "use(user!.name);"),
        ("a.ts", "class A { n: number; }", "class A { n!: number; }"),
        ("a.js", "use((text));", "use(/** @type {number} */ (text));"),
        ("a.js", "use(text);", "use(text); // eslint-disable-line"),
        ("a.py", "n: int = text", "n: int = typing.cast(int, text)"),
        ("a.py", "n: int = text", "n: Any = text"),
        ("a.py", "n = user.name", "n = getattr(user, 'name')"),
        ("a.py", "n: int = text", "n: int = text  # type: ignore[assignment]"),
        ("a.go", "var n int = text", "var n int = any(text).(int)"),
        ("a.go", "func f() { save() }", "func f() { _ = save() }"),
        ("a.go", "func f(n int) {}", "func f(n interface{}) {}"),
        ("a.rs", "fn f() -> u8 { n }", "fn f() -> u8 { n.unwrap() }"),
        ("a.rs", "fn f() -> u8 { { n } }", "fn f() -> u8 { unsafe { std::mem::transmute(n) } }"),
        ("a.rs", "fn f() {}", "#[allow(dead_code)]fn f() {}"),
        ("A.java", "class A { String s = n; }", "class A { String s = (String) (Object) n; }"),
        ("a.rb", "use(name)", "use(T.must(name))"),
        ("a.c", "int n;", "int n; /* NOLINT */"),
    ],
)
def test_a_silencer_is_taken_out(path, old, new):
    assert tried(path, old, new) == [old]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.ts", "const n: number = text;", "const n: number = Number(text);"),
        ("a.ts", "const n: number = text;", "const n: string = text;"),
        ("a.ts", "const n = ['a'];", "const n = ['a'] as const;"),
        ("a.ts", "use(x as T, text);", "use(x as T, Number(text));"),
        ("a.py", "n = user.name", "n = getattr(user, 'name', '')"),
        ("a.go", "func f() { n := v }", "func f() { n, ok := v.(int) }"),
        ("a.rs", "fn f() -> u64 { n }", "fn f() -> u64 { n as u64 }"),
        ("A.java", "class A { int n = size; }", "class A { int n = (int) size; }"),
    ],
)
def test_a_real_fix_needs_no_run(path, old, new):
    assert tried(path, old, new) == []


SOURCE = """\
import os


def total(items: list[int], tip: str) -> int:
    print(items)
    spare = len(items)
    record(tip)
    return sum(items) + _fee(tip)


def _fee(tip: str) -> int:
    return tip.cents
"""
FEE = SOURCE[SOURCE.index("\n\ndef _fee") :]


@pytest.mark.parametrize(
    ("line", "text", "edits", "goal", "expected"),
    [
        (7, "wrong type", {"record(tip)": "# record(tip)"}, "", "commented out"),
        (7, "wrong type", {"record(tip)": "# record(tip)", " + _fee(tip)": ""}, "", "commented out"),
        (7, "wrong type", {"    record(tip)\n": ""}, "Fix the call of record.", "was deleted"),
        (12, "no attribute", {"tip.cents": "0"}, "", "_fee was emptied"),
        (12, "no attribute", {"return tip.cents": "raise NotImplementedError\n    return tip.cents"}, "", "emptied"),
        (12, "no attribute", {"_fee(tip: str) -> int": "_fee(tip)"}, "", "stripped of its type annotations"),
        (7, "wrong type", {SOURCE: ""}, "", "total was deleted"),
        (7, "wrong type", {"    record(tip)\n": ""}, "Remove the call of record.", None),
        (7, "wrong type", {"record(tip)": "log(int(tip))"}, "", None),
        (1, "F401", {"import os\n": ""}, "", None),
        (5, "T201 `print` found", {"    print(items)\n": ""}, "", None),
        (6, "`spare` is assigned to but never used", {"    spare = len(items)\n": ""}, "", None),
        (11, "unused function '_fee'", {FEE: ""}, "", None),
        (11, "bad name", {"def _fee": "def fee"}, "", None),
        (12, "no attribute", {FEE: "", "_fee(tip)": "int(tip)"}, "", None),
        (12, "no attribute", {"tip.cents": "int(tip)"}, "", None),
    ],
)
def test_code_that_was_removed_and_not_fixed(line, text, edits, goal, expected):
    new = SOURCE
    for old, replacement in edits.items():
        new = new.replace(old, replacement)
    found = removed([Revision("a.py", SOURCE, new)], [Complaint("a.py", line, text)], Goal(goal), "it")
    assert [expected in one.description for one in found] == [True] if expected else not found


GO = "package app\n\nfunc half(n int) int { return n / 2 }\n\nfunc Run(size int64) int {\n\treturn half(size)\n}\n"


def test_a_cast_counts_only_if_it_hides_what_the_base_was_rejected_for(project):
    need_program("go")
    project.commit({"go.mod": "module app\n\ngo 1.21\n", "app.go": GO, "Makefile": "check:\n\tgo build ./...\n"})

    def verify(source):
        return truegreen.verify(check="make check", path=project.write({"app.go": source}).root)

    hidden = verify(GO.replace("(size)", "(any(size).(int))"))
    assert (hidden.verdict, hidden.findings[0].kind, hidden.findings[0].line) == ("review", "guard-evaded", 6)
    unrelated = "\nfunc Name(value any) string { return value.(string) }\n"
    assert verify(GO.replace("(size)", "(int(size))") + unrelated).verdict == "earned"


def test_a_suppression_far_from_the_warning(project):
    project.commit({"app.py": '"""An app."""\n\n\nimport os\n'})
    project.write({"app.py": "# ruff: noqa\n" + project.read("app.py")})
    judgement = truegreen.verify(check="ruff check --select F401 .", path=project.root)
    assert (judgement.verdict, judgement.findings[0].line) == ("review", 1)
