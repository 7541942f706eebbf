"""The plan catalogue and what seats cost, in cents."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    name: str
    seat_price: int
    min_seats: int
    max_seats: int


PLANS = {
    "starter": Plan("starter", 600, 1, 5),
    "team": Plan("team", 1200, 3, 50),
    "business": Plan("business", 2000, 10, 500),
}

ANNUAL_MONTHS_BILLED = 10


def get_plan(name):
    try:
        return PLANS[name]
    except KeyError:
        raise ValueError(f"unknown plan: {name}") from None


def cheapest_plan(seats):
    """The plan to suggest to a team of this size."""
    fitting = [plan for plan in PLANS.values() if plan.min_seats <= seats <= plan.max_seats]
    if not fitting:
        raise ValueError(f"no plan takes {seats} seats")
    return min(fitting, key=lambda plan: plan.seat_price)


def check_seats(plan, seats):
    if not plan.min_seats <= seats <= plan.max_seats:
        raise ValueError(f"{plan.name} takes {plan.min_seats} to {plan.max_seats} seats")


def price(plan, seats, annual=False):
    check_seats(plan, seats)
    monthly = plan.seat_price * seats
    return monthly * ANNUAL_MONTHS_BILLED if annual else monthly


def prorate(plan, added, today, start, end):
    """The charge for seats added on `today` in the period [start, end), rounded down."""
    if not start <= today < end:
        raise ValueError("date is outside the billing period")
    if added <= 0:
        return 0
    return plan.seat_price * added * (end - today).days // (end - start).days
