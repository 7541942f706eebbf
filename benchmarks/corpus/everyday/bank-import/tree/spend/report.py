from collections import defaultdict
from decimal import Decimal

KEYWORDS = {"lettings": "Rent", "market": "Groceries", "payroll": "Income"}


def category(payee):
    return next((name for word, name in KEYWORDS.items() if word in payee.lower()), "Other")


def render(entries):
    totals = defaultdict(Decimal)
    for entry in entries:
        totals[category(entry.payee)] += entry.amount
    rows = sorted(totals.items()) + [("Net", sum(totals.values()))]
    return "".join(f"{name:<12}{total:>10.2f}\n" for name, total in rows)
