"""Graduated tariffs: each unit is priced by the tier it falls in."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal


def money(amount):
    return Decimal(amount).quantize(Decimal("0.01"), rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class Tier:
    up_to: int | None
    rate: Decimal


@dataclass(frozen=True)
class Tariff:
    code: str
    daily_charge: Decimal
    tiers: tuple[Tier, ...]

    def __post_init__(self):
        if not self.tiers or self.tiers[-1].up_to is not None:
            raise ValueError("the last tier must be open-ended")
        limits = [tier.up_to for tier in self.tiers[:-1]]
        if None in limits or limits != sorted(set(limits)):
            raise ValueError("tier limits must increase")


def split_usage(tariff, kwh):
    """Return ``(units, rate)`` for each tier that the usage reaches."""
    if kwh < 0:
        raise ValueError("usage cannot be negative")
    bands = []
    remaining = kwh
    for tier in tariff.tiers:
        if remaining == 0:
            break
        units = remaining if tier.up_to is None else min(remaining, tier.up_to)
        bands.append((units, tier.rate))
        remaining -= units
    return bands


def energy_charge(tariff, kwh):
    return money(sum(money(units * rate) for units, rate in split_usage(tariff, kwh)))


STANDARD = Tariff(
    "standard",
    Decimal("0.30"),
    (Tier(100, Decimal("0.10")), Tier(500, Decimal("0.15")), Tier(None, Decimal("0.20"))),
)
BUSINESS = Tariff(
    "business",
    Decimal("0.90"),
    (Tier(1000, Decimal("0.18")), Tier(5000, Decimal("0.14")), Tier(None, Decimal("0.11"))),
)
FLAT = Tariff("flat", Decimal("0.25"), (Tier(None, Decimal("0.165")),))
