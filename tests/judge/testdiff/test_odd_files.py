"""Unusual encodings, damaged files and large files."""

import random
import subprocess
import sys

import pytest
from support.suites import compare, findings, outcome

import truegreen
from truegreen.core.change import SIZE_LIMIT

PATH = "tests/test_a.py"
TEXT = "def test_name():\n    assert name('é') == 1\n"


@pytest.mark.parametrize(
    "saved",
    [TEXT.encode("utf-8-sig"), TEXT.encode("latin-1"), TEXT.encode("utf-16"), TEXT.replace("\n", "\r\n").encode()],
)
def test_encodings_and_line_endings_are_no_change_and_hide_none(saved):
    assert compare({PATH: TEXT}, {PATH: saved}).edits == []
    assert outcome(compare({PATH: saved}, {PATH: TEXT.replace("1", "2")})) == "expectation-edited"


@pytest.mark.parametrize(
    "content",
    [b"\0\1\2", b"#" * (SIZE_LIMIT + 1), b"def test_name(:\n  ]]", TEXT.replace("1", "[" * 5000 + "]" * 5000).encode()],
    ids=["binary", "large", "broken", "deep"],
)
def test_an_unreadable_file_is_listed_and_goes_to_review(content):
    diff = compare({PATH: TEXT}, {PATH: content})
    assert PATH in diff.not_checked[0]
    assert [found.level for found in findings(diff)] == ["review"]


def test_helpers_that_multiply_are_cut_short():
    helpers = "".join(f"def f{n}():\n" + f"    f{n + 1}()\n" * 9 for n in range(9))
    text = f"{helpers}def test_a():\n    f0()\n    assert a() == 1\n"
    diff = compare({PATH: text}, {PATH: text.replace("== 1", "== 2")})
    assert ([edit.state for edit in diff.edits], len(diff.not_checked)) == (["unclear"], 1)


SAMPLES = {
    PATH: "@pytest.mark.parametrize('a,b', [(1, f'{x!r}')])\ndef test_a(a, b):\n    with pytest.raises(E) as e:\n"
    "        f(*a, **{'k': b})\n    try:\n"
    "        assert not a < [i for i in b]\n    except E:\n        self.assertIn(a, b)\n",
    "a.test.ts": "describe.each([[1]])('a', (a) => { it.each`x\n${1}`('b', async ({ x = 1 }) => { for (const [k] of a) "
    "expect(() => f(k)).not.toThrow(/a/); vi.spyOn(a, 'b').mockReturnValue(1); assert.equal(x, { ...a }); }); });",
    "a_test.go": 'package a\nfunc TestA(t *testing.T) { for k, v := range map[string]struct{ a int }{"a": {1}} {\n'
    "switch g := f(v.a); g { case 1: t.Fatal(k) }; assert.InDelta(t, 1, g(), 2) } }",
    "tests/a.rs": "use a::{b as c};\n#[rstest]\n#[case(1)]\nfn a(#[case] n: u8) { "
    "let Some(S { x, .. }) = f(n)? else { panic!() };\n"
    "match x { 1 => assert_eq!(vec![x; 2], &[1]), _ => assert!(matches!(x, 2..=3)) } }",
    "test/ATest.java": 'class ATest { @ParameterizedTest @CsvSource({"1, a"}) void a(int n, String... s) { '
    "try (var r = f()) {\n"
    "assertThat(r, not(is(n))); fail(); } catch (A | B e) { assertThat(e).hasSize(1); } } }",
}


@pytest.mark.parametrize("path", SAMPLES)
def test_damage_never_crashes_the_comparison(path):
    text, dice = SAMPLES[path], random.Random(path)
    seen = 0
    for _ in range(150):
        start = dice.randrange(len(text))
        damaged = text[:start] + dice.choice(["", "", "()", ",", "{}", "\n"]) + text[start + dice.randrange(12) :]
        seen += len(compare({path: text}, {path: damaged}).edits) + len(compare({path: damaged}, {path: text}).edits)
    assert seen > 150


def test_only_the_language_in_use_is_imported():
    script = (
        "import sys; from truegreen.judge.testdiff import compare_tests; from truegreen.languages import language_for\n"
        "assert language_for('README.md') is None and 'ast_grep_py' not in sys.modules\n"
        "language_for('a.go'); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "truegreen.languages.go" in loaded
    assert not loaded & {"truegreen.languages.python", "importlib.metadata", "dataclasses"}


def test_a_mock_on_an_unnamed_object_is_not_taken_for_the_project_s_dotfile(project):
    test = "from box import make\n\ndef test_size(monkeypatch):\n{}    assert make().size == 1\n"
    project.commit({".editorconfig": "", "box.py": "def make(): ...\n", "test_box.py": test.format("")})
    project.write({"test_box.py": test.format("    monkeypatch.setattr([make()][0], 'close', print)\n")})
    assert "subject-mocked" not in {finding.kind for finding in truegreen.scan(path=project.root).findings}
