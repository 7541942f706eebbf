import unittest
from datetime import date, timedelta

from seats.workspace import SeatError, Workspace


class HeldSeatTests(unittest.TestCase):
    def setUp(self):
        self.day = date(2025, 1, 1)
        self.ws = Workspace("team", 6, "o@example.org", today=lambda: self.day)
        for n in range(4):
            self.ws.invite(f"u{n}@example.org")

    def test_limit(self):
        self.ws.invite("guest@example.org", "guest")
        self.assertEqual(self.ws.seats_free(), 1)
        self.ws.invite("last@example.org")
        self.assertRaises(SeatError, self.ws.invite, "extra@example.org")

    def test_resize(self):
        self.assertRaises(SeatError, self.ws.resize, 4)
        self.ws.resize(5)
        self.ws.accept("u0@example.org")
        self.assertEqual(self.ws.seats_free(), 0)

    def test_expiry(self):
        self.day += timedelta(days=7)
        self.ws.resize(3)
        self.assertEqual(self.ws.seats_free(), 2)

    def test_default_clock(self):
        ws = Workspace("starter", 2, "o@example.org")
        ws.invite("u@example.org")
        self.assertRaises(SeatError, ws.invite, "v@example.org")
