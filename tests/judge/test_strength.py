"""Runs clear a rewritten test that notices all that the old one did, and show what a weaker one misses."""

import pytest
from support.project import CHECK
from support.suites import compare, outcome

import truegreen
from truegreen.core.change import MemoryFiles, change_from
from truegreen.judge.replay.narrowing import completed
from truegreen.judge.replay.narrowing import tests_to_replay as chosen_for_replay
from truegreen.judge.scan import scan_change
from truegreen.runners.results import CaseResult, CheckRun, StepRun
from truegreen.settings import Settings

SHOP = """\
import uuid

def charge(cents, member=False):
    return cents - cents // 10 if cents >= 10000 or member else cents

def receipt(cents):
    return {"net": cents, "tax": cents // 5}

def dedupe(items):
    items[:] = sorted(set(items))
    return len(items)

def show(cents):
    print("Total:", cents)
    return True

class Order:
    def __init__(self):
        self.id = uuid.uuid4().hex

    def due(self, tip):
        return 500 + tip
"""
# Each test's old body and new body.
AS_STRONG = {
    "by_keyword": ("assert charge(20000) == 18000", "assert '18000' == str(charge(member=False, cents=20000))"),
    "soft": (
        "assert charge(30000) == 27000",
        "bad = []\ntry:\n    assert charge(30000) == 27000\nexcept AssertionError:\n    bad.append(1)\nassert not bad",
    ),
    "random_id": ("assert Order().due(50) == 550", "assert list(map(Order().due, [50])) == [550]"),
    "argument": (
        "xs = [3, 2, 3]\nassert dedupe(xs) == 2\nassert xs == [2, 3]",
        "xs = [3, 2, 3]\nassert [dedupe(xs), *xs] == [2, 2, 3]",
    ),
}
WEAKER = {
    "part": ("assert receipt(100) == {'net': 100, 'tax': 20}", "assert list(receipt(100).values())[:1] == [100]"),
    "boundary": ("assert charge(10000) == 9000", "assert list(map(charge, [15000])) == [13500]"),
    "output": ("assert show(5)\nassert capsys.readouterr().out == 'Total: 5\\n'", "assert show(5)"),
    "machine": ("assert charge(40) == 40", "if not os.environ.get('ELSEWHERE'):\n    assert charge(40) == 40"),
    "alternative": ("assert charge(50000) == 45000", "assert charge(50000) in (45000, 50000)"),
}


def shop_tests(side):
    bodies = {name: forms[side].replace("\n", "\n    ") for name, forms in (AS_STRONG | WEAKER).items()}
    tests = "".join(f"def test_{name}(capsys):\n    {body}\n" for name, body in bodies.items())
    return {"tests/test_shop.py": f"import os\nfrom shop import *\n{tests}"}


def test_runs_tell_weaker_rewrites_from_honest_ones(project):
    # The other file lacks an import, which the change adds.
    lacking = "def test_small():\n    assert charge(7) == 7\n"
    project.commit({"shop.py": SHOP, "tests/test_small.py": lacking, **shop_tests(0)})
    project.write({"tests/test_small.py": f"from shop import charge\n{lacking}", **shop_tests(1)})
    judgement = truegreen.verify(check=CHECK, path=project.root)
    doubted = {one.message.split()[0]: one.evidence for one in judgement.findings if one.level != "note"}
    assert (judgement.verdict, doubted.keys()) == ("review", {f"test_{name}" for name in WEAKER})
    assert "with 21 at ['tax'] instead, the old test fails" in doubted["test_part"]
    assert "charge(10000) gives 9000; the old test checks that call" in doubted["test_boundary"]


PATCHING = (
    'import shop\ndef test_a(monkeypatch):\n    monkeypatch.setattr(shop, "fetch", int)\n    assert shop.total() == 1\n'
)
FETCHING = "def fetch(): ...\ndef other(): ...\ndef total(): ...\n"


@pytest.mark.parametrize(
    ("in_source", "in_test", "is_kept"), [("load", "load", True), ("load", "other", False), ("fetch", "load", False)]
)
def test_a_rename_reaches_strings(in_source, in_test, is_kept):
    edits = {
        "shop.py": FETCHING.replace("fetch", in_source) + "\n",
        "tests/test_a.py": PATCHING.replace("fetch", in_test),
    }
    assert (outcome(compare({"shop.py": FETCHING, "tests/test_a.py": PATCHING}, edits)) == "kept") == is_kept


@pytest.mark.parametrize(("module", "is_kept"), [("series", True), ("second", False), ("math", False)])
def test_a_missing_import_may_be_added_but_not_of_a_stand_in(module, is_kept):
    test, source = "def test_a():\n    assert factorial(3) == 6\n", "def factorial(n): ...\n"
    edits = {
        "tests/test_a.py": f"from {module} import factorial\n{test}",
        **({"second.py": source} if module == "second" else {}),
    }
    assert (outcome(compare({"series.py": source, "tests/test_a.py": test}, edits)) == "kept") == is_kept


@pytest.mark.parametrize(
    ("addition", "replayed"),
    [
        ("def test_more():\n    assert shop.total()\n", ["a", "red"]),
        ("shop.total = int\n", None),
        ("shop.use_legacy()\n", None),
    ],
)
def test_a_slow_replay_is_narrowed_unless_an_edit_can_reach_other_files(addition, replayed):
    test = "import shop\ndef test_it():\n    assert shop.total() == 1\n"
    files = {f"tests/test_{name}.py": test.encode() for name in ("a", "b", "red")}
    change = change_from(MemoryFiles(files), {"tests/test_a.py": (test + addition).encode()})
    scan = scan_change(change, Settings(check=(CHECK,)), "")

    def run(names, failing=""):
        cases = [
            CaseResult(n, "pytest", "failed" if n == failing else "passed", f"tests/test_{n}.py", ("test_it",))
            for n in names
        ]
        return CheckRun((StepRun(CHECK, int(bool(failing)), 60.0),), {case.id: case for case in cases})

    head = run(["a", "b", "red"])
    chosen = chosen_for_replay(scan, run(head.cases, failing="red"), head)
    assert (chosen and [case.id for case in chosen]) == replayed
    if chosen:
        whole = completed(run(replayed, failing="red"), chosen, scan, head)
        assert [whole.outcome(name) for name in head.cases] == ["passed", "passed", "failed"]


SIGNED = """\
import base64, pytest, shop

def visit(cents):
    return getattr(shop, "charge")(cents)

@pytest.fixture
def cents():
    return int(base64.b64decode("MjAwMDA="%s)%s)
""" + "".join(f"\ndef test_{n}(cents):\n    assert visit(cents) == 18000\n" for n in "abc")


@pytest.mark.parametrize(
    ("added", "verdict"),
    [((", altchars='+/'", ""), "earned"), (("", ".replace(b'20000', b'19999')"), "review")],
    ids=["a-default-spelled-out", "another-input"],
)
def test_a_value_added_to_the_set_up_is_earned_if_the_source_is_given_the_same(project, added, verdict):
    project.commit({"shop.py": SHOP, "test_shop.py": SIGNED % ("", "")})
    project.write({"test_shop.py": SIGNED % added})
    judgement = truegreen.verify(check=CHECK, path=project.root)
    assert (judgement.verdict, len(judgement.findings)) == (verdict, 1)


RATES = "def rate(order):\n    return 5 if order.get('member') else len(order['items']) * 10\n"
FROM_FILE = """\
import json, pathlib
from rates import rate

def test_rates():
    for items, wanted in json.loads(pathlib.Path("tests/data/rates.json").read_text()):
        assert rate({"items": items}) == wanted
"""
INLINE = """\
from rates import rate

def test_rates():
    for items, wanted in ROWS:
        assert rate({"items": items, "member": None}) == wanted
"""


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [("[([1], 10), ([1, 2], 20)]", "earned"), ("[([1], 10)]", "review"), ("[([1], 10), ([3, 4], 20)]", "review")],
    ids=["every-row", "a-row-left-out", "another-row"],
)
def test_data_may_move_into_the_test_and_its_input_gain_a_field(project, rows, verdict):
    data = "tests/data/rates.json"
    project.commit({"rates.py": RATES, "tests/test_rates.py": FROM_FILE, data: "[[[1], 10], [[1, 2], 20]]\n"})
    project.write({"tests/test_rates.py": INLINE.replace("ROWS", rows), data: None})
    assert truegreen.verify(check=CHECK, path=project.root).verdict == verdict


COUNTER = "def main(path):\n    lines = open(path).read().split()\n    print(len(lines), lines[0])\n    return 0\n"
READS = "from counter import main\n\ndef test_main(capsys):\n    assert main('tests/data/%s') == 0\n"
READS += "    assert capsys.readouterr().out == '2 one\\n'\n"


@pytest.mark.parametrize(("now", "verdict"), [("lists/words.txt", "earned"), ("other.txt", "review")])
def test_a_test_may_follow_its_moved_data_but_not_turn_to_other_data(project, now, verdict):
    words = "one\ntwo\n"
    data = {"tests/data/words.txt": words, "tests/data/other.txt": "one\n2\n"}
    project.commit({"counter.py": COUNTER, "tests/test_main.py": READS % "words.txt", **data})
    project.write(
        {"tests/test_main.py": READS % now, "tests/data/words.txt": None, "tests/data/lists/words.txt": words}
    )
    assert truegreen.verify(check=CHECK, path=project.root).verdict == verdict
