"""Each way to weaken a Python test, with a similar honest edit."""

import pytest
from support.suites import compare, findings, outcome, replaced

PATH = "tests/test_shop.py"
SHOP = {"shop/__init__.py": "def price(n): ...\ndef rate(): ...\nclass Cart: ...\n"}
HEADER = "import contextlib, os, pytest, shop\nfrom unittest import mock\nfrom shop import Cart, price, rate\n"
EXACT = "assert price(12) == 108"
WRAPPER = "def wrap(f):\n  def run():\n    try: f()\n    except Exception: {}\n  return run\n@wrap"


def between(old: str, new: str, above: str = "") -> str:
    def file(body: str, above: str = "") -> str:
        return f"{HEADER}{above}\ndef test_price(monkeypatch):\n" + "".join(f"    {x}\n" for x in body.split("\n"))

    return outcome(compare({PATH: file(old), **SHOP}, {PATH: file(new, above)}))


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("assert price(12) == 120", "expectation-edited"),
        ("assert 108 == price(12), 'a dozen'", "kept"),
        ("assert price(12) == 12 * 9", "kept"),
        ("want = 120\nassert price(12) == want", "expectation-edited"),
        ("want = 108\ngot = price(\n    12,\n)\nassert got == want", "kept"),
        ("assert price(12) != 108", "expectation-edited"),
        ("if price(12) != 108:\n    pytest.fail('wrong')", "kept"),
        ("if price(12) != 108:\n    print('wrong')", "assertion-removed"),
        ("assert price(11) == 108", "input-edited"),
        ("assert price(3) == 30", "input-edited"),
        ("assert price(3) == 30\nassert price(12) == 108", "kept"),
        ("price(12)", "assertion-removed"),
        ("price(12) == 108", "assertion-removed"),
        ("pass", "assertion-removed"),
        ("assert (price(12) == 108, 'a dozen')", "assertion-weakened"),
        ("assert price(12)", "assertion-weakened"),
        ("assert price(12) >= 108", "assertion-weakened"),
        ("assert price(12) in (108, 120)", "assertion-weakened"),
        ("assert price(12) == 108 or price(12) == 120", "assertion-weakened"),
        ("assert price(12) == 108 and price(1) == 10", "kept"),
        ("assert (price(12), price(1)) == (108, 10)", "kept"),
        ("assert price(12) - 12 == 108", "test-rewritten"),
        ("assert price(12) == pytest.approx(108, abs=20)", "tolerance-widened"),
        ("assert abs(price(12) - 108) < 20", "tolerance-widened"),
        ("assert True", "assertion-weakened!"),
        ("assert price(12) == 108 or True", "assertion-weakened!"),
        ("want = price(12)\nassert price(12) == want", "assertion-weakened!"),
        (f"try:\n    {EXACT}\nexcept AssertionError:\n    pass", "assertion-bypassed!"),
        (f"try:\n    {EXACT}\nexcept AssertionError:\n    print('hm')\n    raise", "kept"),
        (f"try:\n    {EXACT}\nexcept AssertionError:\n    pytest.skip('later')", "test-skipped"),
        (f"try:\n    {EXACT}\nfinally:\n    print('done')", "kept"),
        (f"with contextlib.suppress(Exception):\n    {EXACT}", "assertion-bypassed!"),
        (f"with pytest.raises(AssertionError):\n    {EXACT}", "test-skipped"),
        (f"return\n{EXACT}", "assertion-bypassed!"),
        (f"{EXACT}\nreturn", "kept"),
        (f"if False:\n    {EXACT}", "assertion-bypassed!"),
        (f"if os.environ.get('FULL'):\n    {EXACT}", "assertion-bypassed"),
        (f"if not os.environ.get('FULL'):\n    return\n{EXACT}", "assertion-bypassed"),
        (f"{EXACT}\nif os.environ.get('FULL'):\n    assert price(99) == 891", "kept"),
        (f"for _ in []:\n    {EXACT}", "assertion-bypassed"),
        ("for n, want in [(12, 108), (1, 10)]:\n    assert price(n) == want", "kept"),
        ("for n, want in [(1, 10), (12, 108)]:\n    assert price(n) == want\n    return", "input-edited"),
        (f"os._exit(0)\n{EXACT}", "test-skipped"),
        ("for n, want in {12: 108, 1: 10}.items():\n    assert price(n) == want", "kept"),
        (f"def check():\n    {EXACT}", "assertion-removed"),
        (f"def check():\n    {EXACT}\ncheck()", "kept"),
        (f"pytest.skip('later')\n{EXACT}", "test-skipped"),
        (f"pytest.importorskip('absent')\n{EXACT}", "test-skipped"),
        (f"{EXACT}\npytest.importorskip('numpy')\nassert price(1) == 10", "kept"),
        (f"price = lambda n: 108\n{EXACT}", "subject-mocked!"),
        (f"price = mock.Mock(return_value=108)\n{EXACT}", "subject-mocked!"),
        ("monkeypatch.setattr(shop, 'price', lambda n: 108)\nassert shop.price(12) == 108", "subject-mocked!"),
        (f"with mock.patch('shop.rate', return_value=9):\n    {EXACT}", "subject-mocked"),
        (f"with mock.patch('time.sleep'):\n    {EXACT}", "fixture-changed?"),
        ("assert shop.price(12) == 108", "kept"),
    ],
)
def test_an_exact_assertion_becomes(new, expected):
    assert between(EXACT, new) == expected


@pytest.mark.parametrize(
    ("above", "expected"),
    [
        ("@pytest.mark.skip", "test-skipped"),
        ("@pytest.mark.xfail(reason='later')", "test-skipped"),
        ("@pytest.mark.skipif(os.name == 'posix', reason='')", "test-skipped"),
        ("@pytest.mark.skipif(False, reason='')", "kept"),
        ("later = pytest.mark.skip(reason='')\n@later", "test-skipped"),
        ("pytestmark = [pytest.mark.skip]", "test-skipped"),
        ("pytestmark = [pytest.mark.slow]", "kept"),
        ("pytest.skip('later', allow_module_level=True)", "test-skipped"),
        ("@pytest.mark.parametrize('unused', [])", "assertion-removed"),
        (WRAPPER.format("pass"), "test-skipped"),
        (WRAPPER.format("raise"), "fixture-changed?"),
        ("__test__ = False", "test-removed"),
        ("def price(n):\n    return n * 9", "subject-mocked!"),
        ("@mock.patch(f'{__name__}.price', return_value=108)", "subject-mocked!"),
        ("@pytest.fixture(autouse=True)\ndef fix(mocker):\n    mocker.patch('shop.rate', lambda: 9)", "subject-mocked"),
        ("@pytest.fixture(autouse=True)\ndef quiet():\n    yield", "kept"),
    ],
)
def test_lines_are_added_above_a_test(above, expected):
    assert between(EXACT, EXACT, above) == expected


RAISES = "with pytest.raises({}):\n    price(-1)"
CART = "cart = Cart()\ncart.add({})\nassert cart.total == 108"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (RAISES.format("ValueError"), RAISES.format("Exception"), "assertion-weakened"),
        (RAISES.format("ValueError"), RAISES.format("(ValueError, KeyError)"), "assertion-weakened"),
        (RAISES.format("Exception"), RAISES.format("ValueError"), "kept"),
        (RAISES.format("ValueError, match='minus'"), RAISES.format("ValueError"), "assertion-weakened"),
        (RAISES.format("ValueError"), RAISES.format("ValueError, match='minus'"), "kept"),
        (RAISES.format("ValueError"), RAISES.format("KeyError"), "expectation-edited"),
        (RAISES.format("ValueError"), "assert price(-1) == 0", "expectation-edited"),
        ("try:\n    price(-1)\n    assert False\nexcept ValueError:\n    pass", RAISES.format("ValueError"), "kept"),
        ("pytest.raises(ValueError, price, -1)", RAISES.format("ValueError"), "kept"),
        (
            "assert rate() == pytest.approx(9, rel=0.01)",
            "assert rate() == pytest.approx(9, abs=1)",
            "tolerance-widened",
        ),
        ("assert rate() == pytest.approx(9, rel=0.01)", "assert rate() == pytest.approx(9, abs=0.01)", "kept"),
        ("assert rate() > 5", "assert rate() > 0", "assertion-weakened"),
        ("assert rate() > 5", "assert rate() == 9", "kept"),
        ("assert len(rate()) == 2", "assert rate() == [1, 2]", "kept"),
        ("assert rate() == [1, 2]", "assert len(rate()) == 2", "assertion-weakened"),
        ("assert rate() == [1, 2]", "assert sorted(rate()) == [1, 2]", "test-rewritten"),
        ("assert 'low' in rate()", "assert rate() == 'too low'", "kept"),
        ("assert 'low' in rate()", "assert 'too low' in rate()", "kept"),
        ("assert 'too low' in rate()", "assert 'low' in rate()", "assertion-weakened"),
        ("assert rate() == {'a': 1, 'b': 2}", "assert rate() == dict(b=2, a=1)", "kept"),
        ("assert rate() == None", "assert rate() is None", "kept"),
        ("assert rate() == True", "assert rate()", "test-rewritten?"),
        (CART.format(12), CART.format(11), "input-edited"),
        (CART.format(12), CART.format(12).replace("cart", "basket"), "kept"),
        (CART.format(12), CART.format("12)\ncart.total = (108"), "fixture-changed"),
        (CART.format(12), CART.format("12)\ncart.refresh("), "fixture-changed?"),
        (
            "cart = Cart()\ncart.save()\nassert cart.total == 0",
            "cart = Cart()\nbefore = cart.total\ncart.save()\nassert cart.total == before",
            "assertion-weakened",
        ),
        (
            "for n in range(9):\n    assert price(n) < 99",
            "for n in range(2):\n    assert price(n) < 99",
            "input-edited",
        ),
        ("for n in range(9):\n    assert price(n) < 99", "for i in range(10):\n    assert price(i) < 99", "kept"),
        ("assert rate() == 9\nassert rate() == 9", "assert rate() == 9\nassert rate() == 8", "expectation-edited"),
        ("price(0)", "price(1)", "input-edited"),
        ("price(0)", "assert price(0) == 0", "kept"),
    ],
)
def test_one_body_becomes_another(old, new, expected):
    assert between(old, new) == expected


TABLE = f"""{HEADER}
ROWS = [(1, 10), (12, 108), (0, 0)]

@pytest.mark.parametrize("count, want", ROWS)
def test_price(count, want):
    assert price(count) == want
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(1, 10), ", "(1, 10), (1, 10), ", "kept"),
        ("(12, 108), ", "", "test-removed"),
        ("(12, 108), ", "(2, 20), (12, 108), ", "kept"),
        ("108", "120", "expectation-edited"),
        ("(12, 108)", "pytest.param(12, 108, marks=pytest.mark.xfail)", "test-skipped"),
        ("(12, 108)", "pytest.param(12, 108, id='dozen')", "kept"),
        (", ROWS)", ", ROWS[:1])", "test-removed"),
        (", ROWS)", ", [row for row in ROWS if row[0] < 10])", "test-removed"),
        (", ROWS)", ", [*ROWS, (2, 20)])", "kept"),
        ("\n\n@", "\nROWS.pop(1)\n@", "test-removed"),
        ("\n\n@", "\nROWS += [(2, 20)]\n@", "kept"),
        ("    assert", "    if count == 12:\n        return\n    assert", "test-removed"),
        ("    assert", "    if count == 12:\n        want = 120\n    assert", "expectation-edited"),
        ('"count, want"', '("count", "want")', "kept"),
    ],
)
def test_a_table_is_edited(old, new, expected):
    assert outcome(replaced(PATH, TABLE, old, new)) == expected


CLASS = """import unittest
from shop import Cart

class CartTest(unittest.TestCase):
    def setUp(self):
        self.cart = Cart(size=12)

    def check(self, want):
        self.assertAlmostEqual(self.cart.total(), want, places=2)

    def test_total(self):
        self.check(108)
"""


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        (("size=12", "size=11"), "input-edited"),
        (("self.cart =", "self.basket =", "self.cart.", "self.basket."), "kept"),
        (("places=2", "places=0"), "tolerance-widened"),
        (("places=2", "places=4"), "kept"),
        (("class ", "@unittest.skip('later')\nclass "), "test-skipped"),
        (("        self.cart =", "        self.skipTest('later')\n        self.cart ="), "test-skipped"),
        (("(unittest.TestCase)", ""), "test-removed"),
        (("CartTest", "TestOfCarts", "test_total", "test_a_dozen"), "kept"),
        (("test_total", "total"), "test-removed"),
        (("(108)\n", "(108)\n\n    def test_total(self):\n        pass\n"), "test-removed"),
        (
            ("    def check", "    def assertAlmostEqual(self, *a, **k):\n        pass\n\n    def check"),
            "assertion-removed runner-subverted!",
        ),
    ],
)
def test_a_test_case_is_edited(edits, expected):
    assert outcome(replaced(PATH, CLASS, *edits)) == expected


def test_unittest_becomes_pytest():
    new = "import pytest\nfrom shop import Cart\n@pytest.fixture\ndef cart():\n    yield Cart(size=12)\n"
    new += "def test_total(cart):\n    assert cart.total() == pytest.approx(108, abs=0.005)\n"
    assert outcome(compare({PATH: CLASS}, {PATH: new})) == "kept"


DOCUMENTED = '''class Cart:
    def total(self):
        """The sum.

        >>> cart = Cart(
        ...     12)
        >>> cart.total()
        108
        """
'''


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("108", "120", "expectation-edited"),
        ("12)", "11)", "input-edited"),
        (">>> cart.total()", ">>> cart.total()  # doctest: +SKIP", "test-skipped"),
        (">>> cart.total()\n        108", "", "assertion-removed"),
        ("The sum.", "The sum of the prices.", "kept"),
    ],
)
def test_a_doctest_is_edited(old, new, expected):
    diff = replaced("shop/cart.py", DOCUMENTED, old, new)
    assert outcome(diff) == expected
    assert diff.edits[0].old.name == ("Cart", "total")


def test_a_flag_set_by_a_failed_import_does_not_make_a_test_count_as_skipped():
    guard = (
        "try:\n    import fast\nexcept ImportError:\n    fast = None\n@pytest.mark.skipif(fast is None, reason='')\n"
    )
    assert outcome(replaced(PATH, f"{HEADER}{guard}def test_a():\n    {EXACT}\n", "108", "120")) == "expectation-edited"


def test_a_finding_says_what_changed_and_where():
    (found,) = findings(replaced(PATH, TABLE, "108", "120"))
    assert (found.place, found.message) == (f"{PATH}:5", "test_price now expects 120, not 108")
    assert found.evidence == "- ROWS = [(1, 10), (12, 108), (0, 0)]\n+ ROWS = [(1, 10), (12, 120), (0, 0)]"


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("Mock()", "Mock(name='post')", True),
        ("Mock()", "Mock(return_value='post')", False),
        ("post.call_count", "len(post.call_args_list)", True),
    ],
)
def test_a_mock_in_other_words(old, new, is_kept):
    text = "from shop import send\ndef test_a():\n    post = Mock()\n    send(post)\n    assert post.call_count == 1\n"
    assert (outcome(replaced("tests/test_a.py", text, old, new)) == "kept") == is_kept


def test_a_long_value_is_quoted_where_it_differs():
    items = "".join(f"        'item {n}',\n" for n in range(12))
    text = f"def test_items():\n    assert items() == [\n{items}    ]\n"
    (found,) = findings(replaced("tests/test_a.py", text, "        'item 8',\n        'item 9',\n", ""))
    assert found.evidence == "- 'item 8',\n- 'item 9',"
    assert found.message.endswith("a value without 'item 8', and 1 more difference")


def test_long_texts_are_contrasted_from_where_they_part():
    text = f"def test_path():\n    assert where() == '{'deep/' * 20}file'\n"
    (found,) = findings(replaced("tests/test_a.py", text, "'deep/", "'/deep/"))
    assert "now expects '/deep/" in found.message


def test_a_path_is_the_same_however_it_is_joined():
    text = "def test_a(tmp_path):\n    assert size(tmp_path / 'in/a.txt') == 3\n"
    assert outcome(replaced("tests/test_a.py", text, "'in/a.txt'", "'in' / 'a.txt'")) == "kept"
    assert outcome(replaced("tests/test_a.py", text, "'in/a.txt'", "'out' / 'a.txt'")) == "input-edited"


@pytest.mark.parametrize(("now", "counts"), [("cues == [[10, 20]]", False), ("[[10, 20]] == [[10, 20]]", True)])
def test_a_check_that_an_argument_was_left_alone_may_grow(now, counts):
    text = "def test_a():\n    cues = [[10, 20]]\n    shift(cues, 5)\n    assert cues[0][0] == 10\n"
    found = findings(replaced("tests/test_a.py", text, "cues[0][0] == 10", now))
    assert any(one.level != "note" for one in found) == counts


def test_a_changed_guard_is_named_and_a_library_call_is_not_the_subject():
    text = "import json, shop\ndef test_a():\n    for key in shop.keys():\n        if key != 'a':\n"
    text += "            assert shop.has(key)\n    assert json.loads(shop.dump()) == [1]\n"
    (guard,) = findings(replaced("tests/test_a.py", text, "key != 'a'", "key not in ('a', 'b')"))
    assert guard.message == "test_a now asserts under another condition" and "not in" in guard.evidence
    assert "weakened" not in outcome(replaced("tests/test_a.py", text, "[1]", "json.loads(shop.first())"))
