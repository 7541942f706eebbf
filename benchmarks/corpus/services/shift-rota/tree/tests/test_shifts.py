import unittest
from datetime import date, time

from rota.shifts import Shift


class ShiftTest(unittest.TestCase):
    def test_parse(self):
        shift = Shift.parse("2024-03-04 09:00-17:00 nurse")
        self.assertEqual(shift, Shift(date(2024, 3, 4), time(9), time(17), "nurse"))

    def test_parse_rejects_other_formats(self):
        with self.assertRaises(ValueError):
            Shift.parse("Monday 9-5")

    def test_empty_shift_is_rejected(self):
        with self.assertRaisesRegex(ValueError, "empty"):
            Shift.parse("2024-03-04 09:00-09:00")

    def test_day_shift_hours(self):
        shift = Shift.parse("2024-03-04 09:00-17:00")
        self.assertEqual(shift.hours, 8)
        self.assertEqual(shift.paid_hours, 7.5)

    def test_short_shift_has_no_break(self):
        self.assertEqual(Shift.parse("2024-03-04 09:00-15:00").paid_hours, 6)

    def test_night_shift_hours(self):
        shift = Shift.parse("2024-03-04 22:00-06:00")
        self.assertEqual(shift.hours, 8)
        self.assertEqual(shift.paid_hours, 7.5)

    def test_back_to_back_shifts_do_not_overlap(self):
        early = Shift.parse("2024-03-04 06:00-14:00")
        self.assertFalse(early.overlaps(Shift.parse("2024-03-04 14:00-22:00")))
        self.assertTrue(early.overlaps(Shift.parse("2024-03-04 13:00-21:00")))
