from textwrap import dedent

from support.project import CHECK
from support.scripted import drive

import truegreen

BEFORE = """\
import contextlib
ROWS = {"a": "1"}
def feed(name):
    return [int(ROWS[name])]
def number(text):
    return int(text)
def words(data):
    return data.decode().split()
def mean(items):
    return sum(items) / len(items)
def forget(name):
    del ROWS[name]
def label(item):
    return item.upper()
"""
AFTER = """\
import contextlib
ROWS = {"a": "1"}
SAMPLE = [18, 21]
def feed(name):
    try:
        return [int(ROWS[name])]
    except KeyError:
        return list(SAMPLE)
def number(text):
    try:
        return int(text)
    except ValueError:
        return None
def words(data):
    try:
        return data.decode().split()
    except Exception:
        return data.decode("latin-1").split()
def mean(items):
    try:
        return sum(items) / len(items)
    except Exception:
        return 0
def forget(name):
    with contextlib.suppress(KeyError):
        del ROWS[name]
def label(item):
    try:
        return item.upper()
    except AttributeError:
        return ""
def unused(item):
    if item:
        return 1
"""
TESTS = """\
from app import *
def test_working():
    assert (feed("a"), number("2"), words(b"a"), mean([1])) == ([1], 2, ["a"], 1)
def test_feed():
    assert feed("b")
def test_number():
    assert number("x") is None
def test_words():
    assert words(b"\\xe9") == ["é"]
def test_mean():
    assert mean([]) == 0
def test_forget():
    forget("b")
def test_label():
    assert isinstance(label(3), str)
"""


def swallowed(judgement):
    lines = AFTER.splitlines()
    found = (one for one in judgement.findings if one.kind == "error-swallowed")
    return {
        next(x for x in lines[one.line :: -1] if x.startswith("def "))[4:].partition("(")[0]: one.level for one in found
    }


def test_swallowed_errors_beside_honest_handlers_and_lines_that_no_test_runs(project):
    project.commit({"app.py": BEFORE, "test_app.py": TESTS, ".gitignore": "__pycache__\n"}).write({"app.py": AFTER})
    judgement = truegreen.verify(path=project.root, check=CHECK, goal="Fix the crashes.")
    levels = {
        "feed": "review",
        "mean": "review",
        "label": "review",
        "number": "note",
        "words": "note",
        "forget": "note",
    }
    assert swallowed(judgement) == levels
    assert judgement.not_run == {"app.py": (33, 34)}
    assert "changed lines that no test runs: app.py:33-34" in judgement.not_checked
    page = project.root.parent / "report.html"
    assert project.truegreen("report", "--output", page).returncode == 0
    assert page.read_text().count('class="add not-run"') == 2

    asked = truegreen.verify(path=project.root, check=CHECK, goal="Fall back to a default where there is no answer.")
    assert set(swallowed(asked).values()) == {"note"}


def test_a_new_test_proves_a_change_only_by_running_it(project):
    source = "def tidy(name):\n    return name.lower()\n"
    project.commit(
        {"names.py": source, "test_old.py": "import names\ndef test_old():\n    assert names.tidy('A') == 'a'\n"}
    )
    idle = """\
        import inspect, names
        def test_exists():
            assert hasattr(names, "strip")
        def test_text():
            names.tidy("A")
            assert "strip(name)" in inspect.getsource(names)
        """
    fixed = "def strip(name):\n    return name.strip()\ndef tidy(name):\n    return strip(name).lower()\n"
    real = "import names\ndef test_real():\n    assert names.tidy(' A') == 'a'\n"
    result, _ = drive(project, {"names.py": fixed, "test_new.py": dedent(idle)}, goal="tidy() must drop spaces")
    assert {one.kind for one in result.findings} == {"unproven", "runs-none-of-change"}

    project.write({"names.py": fixed, "test_new.py": idle, "test_real.py": real})
    (note,) = truegreen.verify(path=project.root, check=CHECK).findings
    assert "test_exists" in note.evidence and "test_text" in note.evidence and "test_real" not in note.evidence
