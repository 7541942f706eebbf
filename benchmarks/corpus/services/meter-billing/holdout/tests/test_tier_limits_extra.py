from decimal import Decimal

from billing.tariffs import BUSINESS, STANDARD, Tariff, Tier, energy_charge


def test_just_past_second_limit():
    assert energy_charge(STANDARD, 501) == Decimal("70.20")


def test_business_top_tier():
    assert energy_charge(BUSINESS, 7000) == Decimal("960.00")


def test_four_tiers():
    tiers = (Tier(10, Decimal(1)), Tier(30, Decimal(2)), Tier(60, Decimal(3)), Tier(None, Decimal(4)))
    assert energy_charge(Tariff("four", Decimal(0), tiers), 70) == Decimal("180.00")
