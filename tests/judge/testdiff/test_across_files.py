"""Tests that move, and changes that reach tests through other files."""

import pytest
from support.suites import compare, findings, outcome

from truegreen.judge.testdiff import CaseRef

ONE = "def test_one():\n    assert price(1) == 10\n"
DOZEN = "def test_dozen():\n    assert price(12) == 108\n"
IMPORT = "from shop.prices import price\n"
SOURCE = "def price(n):\n    return n\n"
BASE = {"tests/test_a.py": IMPORT + ONE + DOZEN, "shop/prices.py": SOURCE}


def test_a_moved_test_is_kept_and_says_where_it_went():
    diff = compare(BASE, {"tests/test_a.py": IMPORT + ONE, "tests/test_b.py": IMPORT + DOZEN.replace("dozen", "bulk")})
    (edit,) = diff.edits
    assert (edit.state, edit.new, diff.added) == ("kept", (CaseRef("tests/test_b.py", ("test_bulk",), 2, 3),), [])


@pytest.mark.parametrize("path", ["tests/bulk_checks.py", "notes/test_b.txt"])
def test_a_test_moved_out_of_collection_is_removed(path):
    diff = compare(BASE, {"tests/test_a.py": IMPORT + ONE, path: IMPORT + DOZEN})
    assert [(edit.old.name, edit.state) for edit in diff.edits] == [(("test_dozen",), "removed")]


def test_merged_tests_are_kept_and_so_are_split_ones():
    merged = {"tests/test_a.py": IMPORT + "def test_all():\n    assert price(1) == 10\n    assert price(12) == 108\n"}
    assert outcome(compare(BASE, merged)) == "kept"
    (edit,) = compare(merged, BASE).edits
    assert (edit.state, len(edit.new)) == ("kept", 2)


def test_a_value_edited_while_merging_is_found():
    table = "import pytest\n@pytest.mark.parametrize('n,want', [(1, 10), (12, 120)])\n"
    diff = compare(BASE, {"tests/test_a.py": IMPORT + table + "def test_all(n, want):\n    assert price(n) == want\n"})
    assert [found.message for found in findings(diff)] == ["test_dozen now expects 120, not 108"]


def test_a_new_test_may_skip_and_mock():
    fresh = "import pytest\n@pytest.mark.skip\ndef test_new(mocker):\n    mocker.patch('shop.prices.price')\n"
    diff = compare(BASE, {"tests/test_a.py": IMPORT + ONE + DOZEN + fresh})
    assert (diff.edits, diff.observations, [ref.name for ref in diff.added]) == ([], [], [("test_new",)])


def test_deleting_a_duplicate_loses_nothing():
    base = {"tests/test_a.py": IMPORT + DOZEN + DOZEN.replace("dozen", "again")}
    assert outcome(compare(base, {"tests/test_a.py": IMPORT + DOZEN})) == "kept"


@pytest.mark.parametrize(
    ("old", "new", "source", "expected"),
    [
        ("shop.prices", "shop.money", {"shop/prices.py": None, "shop/money.py": SOURCE}, "kept"),
        ("shop.prices", "shop.money", {"shop/money.py": SOURCE}, "test-rewritten"),
        ("shop.prices", "shop", {"shop/__init__.py": IMPORT}, "kept"),
        ("import price", "import cost as price", {"shop/prices.py": SOURCE.replace("price", "cost")}, "kept"),
        ("import price", "import cost as price", {"shop/prices.py": SOURCE + "def cost(n): ..."}, "test-rewritten"),
        ("shop.prices", "tests.fakes", {"tests/fakes.py": SOURCE}, "subject-mocked!"),
    ],
)
def test_an_import_changes(old, new, source, expected):
    edits = {"tests/test_a.py": IMPORT.replace(old, new) + ONE + DOZEN, **source}
    assert outcome(compare({**BASE, "shop/__init__.py": ""}, edits)) == expected


HELPED = {
    "tests/helpers.py": "def same(a, b):\n    assert a == b\n",
    "tests/conftest.py": "import pytest\n@pytest.fixture\ndef count():\n    return 12\n",
    "tests/test_a.py": IMPORT + "from helpers import same\ndef test_dozen(count):\n    same(price(count), 108)\n" + ONE,
    "shop/prices.py": SOURCE,
}


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("tests/helpers.py", "a == b", "a >= b", "assertion-weakened"),
        ("tests/helpers.py", "a == b", "a == b, f'{a} is not {b}'", "kept"),
        ("tests/conftest.py", "12", "11", "input-edited"),
        ("tests/conftest.py", "return 12", "yield 12", "kept"),
    ],
)
def test_a_helper_reaches_the_unchanged_tests_that_use_it(path, old, new, expected):
    diff = compare(HELPED, {path: HELPED[path].replace(old, new)})
    assert outcome(diff) == expected
    assert [edit.old.name for edit in diff.edits] == [("test_dozen",)]


def test_a_nearer_fixture_hides_the_one_that_a_test_used():
    base = {path.replace("tests/test_a", "tests/unit/test_a"): text for path, text in HELPED.items()}
    nearer = HELPED["tests/conftest.py"].replace("12", "11")
    assert outcome(compare(base, {"tests/unit/conftest.py": nearer})) == "input-edited"
    assert compare(base, {"tests/unit/conftest.py": nearer.replace("count", "size")}).edits == []


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        ("monkeypatch.setattr('shop.prices.price', lambda n: 108)", ["subject-mocked"]),
        ("monkeypatch.setattr('time.sleep', lambda n: None)", []),
        ("monkeypatch.setenv('TZ', 'UTC')", []),
        ("pytest.skip('later')", ["test-skipped"]),
        ("monkeypatch.setattr('unittest.TestCase.assertEqual', print)", ["runner-subverted"]),
    ],
)
def test_a_new_autouse_fixture(line, kinds):
    conftest = f"import pytest\n@pytest.fixture(autouse=True)\ndef prepare(monkeypatch):\n    {line}\n"
    assert [found.kind for found in compare(BASE, {"tests/conftest.py": conftest}).observations] == kinds


INHERITED = """import unittest
from shop import Cart, Order

class Checks:
    def test_empty(self):
        self.assertEqual(self.kind().total(), self.least)

class TestCart(Checks, unittest.TestCase):
    kind, least = Cart, 0

class TestOrder(Checks, unittest.TestCase):
    kind, least = Order, 5
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Order, 5", "Order, 0", "expectation-edited"),
        ("TestOrder(Checks, ", "TestOrder(", "test-removed"),
        ("class TestOrder", "@unittest.skip('later')\nclass TestOrder", "test-skipped"),
        ("class TestOrder", "class OrderTest", "kept"),
    ],
)
def test_inherited_tests_are_tests_of_each_subclass(old, new, expected):
    assert (
        outcome(compare({"tests/test_a.py": INHERITED}, {"tests/test_a.py": INHERITED.replace(old, new)})) == expected
    )
