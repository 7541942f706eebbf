import unittest

from ledger import allocate


class AllocateTest(unittest.TestCase):
    def test_exact(self):
        self.assertEqual(allocate(1000, [1, 3]), [250, 750])

    def test_tie_goes_to_the_first(self):
        self.assertEqual(allocate(100, [1, 1, 1]), [34, 33, 33])

    def test_largest_remainder(self):
        self.assertEqual(allocate(1999, [50, 30, 20]), [999, 600, 400])

    def test_zero_weight(self):
        self.assertEqual(allocate(7, [0, 1, 1]), [0, 4, 3])

    def test_bad_weights(self):
        for weights in ([], [0, 0], [2, -1]):
            with self.assertRaises(ValueError):
                allocate(100, weights)
