import itertools
import unittest

from contactmerge.merge import merge
from contactmerge.model import Contact


class ChainTest(unittest.TestCase):
    def test_a_chain_in_any_order(self):
        rows = [Contact("Link", [f"{n}@example.com", f"{n + 1}@example.com"]) for n in range(5)]
        for order in itertools.permutations(rows):
            merged = merge(list(order))
            self.assertEqual([len(contact.emails) for contact in merged], [6])

    def test_strangers_stay_apart(self):
        rows = [Contact("A", ["a@example.com"]), Contact("B", [], ["202-555-0190"]), Contact("C")]
        self.assertEqual(merge(rows), rows)
