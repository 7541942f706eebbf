import unittest
from datetime import date

from photosorter.dates import date_from_name


class DateFromNameTest(unittest.TestCase):
    def test_phone_name(self):
        self.assertEqual(date_from_name("IMG_20220314_101500.jpg"), date(2022, 3, 14))

    def test_dashed_name(self):
        self.assertEqual(date_from_name("Screenshot 2021-12-01.png"), date(2021, 12, 1))

    def test_counter_is_not_a_date(self):
        self.assertIsNone(date_from_name("IMG_0001.jpg"))

    def test_impossible_date(self):
        self.assertIsNone(date_from_name("20230231.jpg"))

    def test_too_early(self):
        self.assertIsNone(date_from_name("scan_10010101.jpg"))
