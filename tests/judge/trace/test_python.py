import pytest
from support.tracing import traced_project

from truegreen.judge.trace.marks import Marks
from truegreen.judge.trace.records import OUTSIDE, Experiment

SHOP = '''\
"""A shop, in a café."""
from __future__ import annotations
import asyncio, dataclasses
RATE = 10


@dataclasses.dataclass
class Cart:
    items: list

    @property
    def total(self):
        """Ünïcode."""
        for price in self.items: assert price >= 0
        return discount(sum(self.items))


def discount(cents):
    if cents < 0:
        raise ValueError("negative")
    elif(cents >= 100 and not cents % 2): return cents - RATE
    return cents


async def parse(text):
    try:
        return int(text)
    except ValueError:
        if text == "never":
            return 0
    return None


def pairs(items):
    yield from ((a, b) for a in items for b in items if a < b)
'''
TESTS = """\
import asyncio, subprocess, sys, unittest
from shop import *


class TestShop(unittest.TestCase):
    def test_total(self):
        self.assertEqual(Cart([60, 40]).total, 90)

    def test_loose(self):
        self.assertTrue(Cart([60, 40]).total > 0)

    def test_negative(self):
        with self.assertRaises(ValueError):
            discount(-1)

    def test_other(self):
        self.assertIsNone(asyncio.run(parse("x")))
        self.assertEqual(list(pairs([1, 2])), [(1, 2)])

    def test_process(self):
        subprocess.run([sys.executable, "-c", "import shop; shop.discount(7)"], check=True)
"""


@pytest.mark.parametrize("check", ["python -m pytest -q", "python -m unittest"])
def test_python_is_traced_and_altered(project, check):
    marks = Marks({"shop.py": range(1, 40)})
    with traced_project(project, {"shop.py": SHOP, "test_shop.py": TESTS}, check) as (tracer, tree, plain):
        tests = list(plain.cases.values())
        trace = tracer.trace(tree, marks, tests, "", wrong_answers=True)
        assert trace.undisturbed(plain) == plain.cases.keys()

        def name(test):
            return test.rpartition("::")[2]

        lines = {site.line: set(map(name, who)) for site, who in trace.hits.items() if site.kind == "statement"}
        assert OUTSIDE in lines[4]
        assert (lines[20], lines[21], lines[22]) == ({"test_negative"}, {"test_total", "test_loose"}, {"test_process"})
        assert 30 not in lines
        calls = {(name(c.test), c.site.function): (c.outer, c.arguments, c.raised, c.value) for c in trace.calls}
        assert calls["test_total", "Cart.total"] == (True, "Cart(items=[60, 40])", False, "90")
        assert calls["test_total", "discount"] == (False, "100", False, "90")
        assert calls["test_negative", "discount"] == (True, "-1", True, "ValueError: negative")
        assert [(one.error[:19], one.swallowed) for one in trace.caught] == [("ValueError: invalid", True)]

        total = next(call for call in trace.calls if call.site.function == "Cart.total")
        condition = next(site for site in trace.sites if SHOP[site.start : site.end] == "cents < 0")
        experiments = [
            Experiment(tests, total.site, arguments=total.arguments, answer=total.wrong.index("91")),
            Experiment(tests, condition, force=False),
            Experiment(tests, condition, force=True),
        ]
        results = tracer.experiments(tree, marks, experiments, "", seconds=60, most_starts=1)
    assert [{name(test) for test, passed in one.items() if not passed} for one in results] == [
        {"test_total"},
        {"test_negative"},
        {"test_total", "test_loose", "test_process"},
    ]
