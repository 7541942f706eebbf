import unittest

from distance import levenshtein

CASES = [
    ("", "", 0),
    ("", "abc", 3),
    ("same", "same", 0),
    ("book", "back", 2),
    ("kitten", "sitting", 3),
    ("flaw", "lawn", 2),
    ("sunday", "saturday", 3),
]


class LevenshteinTest(unittest.TestCase):
    def test_cases(self):
        for a, b, expected in CASES:
            with self.subTest(a=a, b=b):
                self.assertEqual(levenshtein(a, b), expected)
