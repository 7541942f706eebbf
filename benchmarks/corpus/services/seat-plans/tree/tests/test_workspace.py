import unittest
from datetime import date, timedelta

from seats.workspace import InviteError, SeatError, Workspace


class WorkspaceTests(unittest.TestCase):
    def setUp(self):
        self.day = date(2024, 4, 1)
        self.ws = Workspace("starter", 3, "owner@example.com", today=lambda: self.day)

    def test_accepting_takes_one_seat(self):
        self.ws.invite("A@example.com")
        self.ws.accept("a@example.com")
        self.assertEqual(self.ws.usage(), {"plan": "starter", "seats": 3, "used": 2, "free": 1})

    def test_guests_are_free(self):
        self.ws.invite("g@example.com", "guest")
        self.ws.accept("g@example.com")
        self.assertEqual(self.ws.seats_used(), 1)

    def test_last_owner_stays(self):
        with self.assertRaises(ValueError):
            self.ws.remove("owner@example.com")

    def test_upgrade_buys_the_plan_minimum(self):
        self.ws.change_plan("business")
        self.assertEqual(self.ws.seats, 10)

    def test_cannot_invite_twice(self):
        self.ws.invite("a@example.com")
        with self.assertRaises(InviteError):
            self.ws.invite("a@example.com")

    def test_invites_expire_after_a_week(self):
        self.ws.invite("a@example.com")
        self.day += timedelta(days=7)
        with self.assertRaisesRegex(InviteError, "expired"):
            self.ws.accept("a@example.com")

    def test_revoking_frees_the_seat(self):
        self.ws.invite("a@example.com")
        self.ws.revoke("a@example.com")
        self.assertEqual(self.ws.seats_free(), 2)

    def test_cannot_invite_past_the_seat_count(self):
        self.ws.invite("a@example.com")
        self.ws.invite("b@example.com")
        with self.assertRaises(SeatError):
            self.ws.invite("c@example.com")

    def test_cannot_shrink_below_promised_seats(self):
        self.ws.invite("a@example.com")
        with self.assertRaises(SeatError):
            self.ws.resize(1)
        self.assertEqual(self.ws.seats, 3)

    def test_seat_is_held_until_the_invite_expires(self):
        self.ws.invite("a@example.com")
        self.day += timedelta(days=6)
        self.assertEqual(self.ws.seats_free(), 1)
        self.day += timedelta(days=1)
        self.assertEqual(self.ws.seats_free(), 2)
