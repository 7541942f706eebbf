from datetime import date

import pytest

from billing.readings import Reading, ReadingError, consumption, parse_reading


def test_parse_estimated_reading():
    assert parse_reading("2024-04-01, 1200, E") == Reading(date(2024, 4, 1), 1200, True)


def test_parse_rejects_garbage():
    with pytest.raises(ReadingError, match="malformed"):
        parse_reading("yesterday,12")


def test_register_wraps_round():
    assert consumption([Reading(date(2024, 4, 1), 99950), Reading(date(2024, 5, 1), 70)]) == 120


def test_register_going_backwards_is_refused():
    with pytest.raises(ReadingError, match="backwards"):
        consumption([Reading(date(2024, 4, 1), 500), Reading(date(2024, 5, 1), 480)])


def test_actual_beats_estimate():
    readings = [
        Reading(date(2024, 4, 1), 100),
        Reading(date(2024, 5, 1), 180),
        Reading(date(2024, 5, 1), 250, estimated=True),
    ]
    assert consumption(readings) == 80
