from rota.planner import Rota
from rota.rules import Worker
from rota.shifts import Shift


def test_other_lengths():
    assert Shift.parse("2024-02-29 19:30-07:00").hours == 11.5
    assert Shift.parse("2024-12-31 18:00-00:00").hours == 6


def test_rules_see_the_morning_part():
    rota = Rota([Worker("w1")])
    rota.assign("w1", Shift.parse("2024-06-11 20:00-04:00"))
    assert rota.check("w1", Shift.parse("2024-06-12 03:00-09:00")) == ["double_booked"]
    assert rota.check("w1", Shift.parse("2024-06-12 14:30-20:00")) == ["short_rest"]
    assert rota.check("w1", Shift.parse("2024-06-12 15:00-20:00")) == []


def test_night_booked_second():
    rota = Rota([Worker("w1")])
    rota.assign("w1", Shift.parse("2024-06-12 09:00-17:00"))
    assert rota.check("w1", Shift.parse("2024-06-11 21:00-02:00")) == ["short_rest"]
