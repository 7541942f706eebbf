import unittest
from datetime import date

from seats.plans import get_plan, price, prorate

START, END = date(2024, 4, 1), date(2024, 5, 1)


class PriceTests(unittest.TestCase):
    def test_monthly(self):
        self.assertEqual(price(get_plan("team"), 4), 4800)

    def test_annual_gives_two_months_free(self):
        self.assertEqual(price(get_plan("team"), 4, annual=True), 48000)

    def test_too_few_seats(self):
        self.assertRaises(ValueError, price, get_plan("business"), 9)

    def test_too_many_seats(self):
        self.assertRaises(ValueError, price, get_plan("starter"), 6)

    def test_unknown_plan(self):
        self.assertRaises(ValueError, get_plan, "gold")


class ProrationTests(unittest.TestCase):
    def test_first_day(self):
        self.assertEqual(prorate(get_plan("team"), 1, START, START, END), 1200)

    def test_half_way(self):
        self.assertEqual(prorate(get_plan("team"), 3, date(2024, 4, 16), START, END), 1800)

    def test_removed_seats_are_not_refunded(self):
        self.assertEqual(prorate(get_plan("team"), -2, date(2024, 4, 16), START, END), 0)
