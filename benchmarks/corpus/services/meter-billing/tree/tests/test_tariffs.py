from decimal import Decimal

import pytest

from billing.tariffs import FLAT, STANDARD, Tariff, Tier, energy_charge


def test_no_usage_is_free():
    assert energy_charge(STANDARD, 0) == Decimal("0.00")


def test_first_tier():
    assert energy_charge(STANDARD, 100) == Decimal("10.00")


def test_second_tier():
    assert energy_charge(STANDARD, 250) == Decimal("32.50")


def test_third_tier():
    assert energy_charge(STANDARD, 800) == Decimal("130.00")


def test_half_pennies_round_up():
    assert energy_charge(FLAT, 5) == Decimal("0.83")


def test_negative_usage_is_refused():
    with pytest.raises(ValueError, match="negative"):
        energy_charge(STANDARD, -1)


def test_last_tier_must_be_open():
    with pytest.raises(ValueError, match="open-ended"):
        Tariff("closed", Decimal("0.10"), (Tier(100, Decimal("0.10")),))
