from datetime import date

import pytest

from rota.planner import Refused, Rota
from rota.rules import Worker
from rota.shifts import Shift


def test_role_is_required():
    rota = Rota([Worker("w1")])
    assert rota.check("w1", Shift.parse("2024-03-04 09:00-17:00 nurse")) == ["unqualified"]


def test_leave_is_respected():
    rota = Rota([Worker("w1", leave={date(2024, 3, 4)})])
    assert rota.check("w1", Shift.parse("2024-03-04 09:00-17:00")) == ["on_leave"]


def test_double_booking_is_refused():
    rota = Rota([Worker("w1")])
    rota.assign("w1", Shift.parse("2024-03-04 09:00-17:00"))
    with pytest.raises(Refused) as refusal:
        rota.assign("w1", Shift.parse("2024-03-04 12:00-20:00"))
    assert refusal.value.reasons == ["double_booked"]
    assert len(rota.shifts_of("w1")) == 1


def test_late_then_early_is_too_little_rest():
    rota = Rota([Worker("w1")])
    rota.assign("w1", Shift.parse("2024-03-04 14:00-22:00"))
    assert rota.check("w1", Shift.parse("2024-03-05 06:00-14:00")) == ["short_rest"]


def test_eleven_hours_is_enough_rest():
    rota = Rota([Worker("w1")])
    rota.assign("w1", Shift.parse("2024-03-04 14:00-22:00"))
    assert rota.check("w1", Shift.parse("2024-03-05 09:00-17:00")) == []


def test_night_then_afternoon_is_too_little_rest():
    rota = Rota([Worker("w1")])
    rota.assign("w1", Shift.parse("2024-03-04 22:00-06:00"))
    assert rota.check("w1", Shift.parse("2024-03-05 14:00-22:00")) == ["short_rest"]


def test_weekly_limit_resets_on_monday():
    rota = Rota([Worker("w1", weekly_limit=12)])
    rota.assign("w1", Shift.parse("2024-03-08 09:00-17:00"))
    assert rota.check("w1", Shift.parse("2024-03-10 09:00-17:00")) == ["over_hours"]
    assert rota.check("w1", Shift.parse("2024-03-11 09:00-17:00")) == []


def test_fill_prefers_fewest_hours():
    rota = Rota([Worker("w1"), Worker("w2")])
    rota.assign("w1", Shift.parse("2024-03-04 09:00-17:00"))
    assert rota.fill(Shift.parse("2024-03-06 09:00-17:00")) == "w2"


def test_fill_with_nobody_free():
    rota = Rota([Worker("w1")])
    assert rota.fill(Shift.parse("2024-03-06 09:00-17:00 nurse")) is None
