import unittest

from distance import levenshtein


class MoreTest(unittest.TestCase):
    def test_more(self):
        self.assertEqual(levenshtein("intention", "execution"), 5)
        self.assertEqual(levenshtein("abcdef", "bcdef"), 1)
