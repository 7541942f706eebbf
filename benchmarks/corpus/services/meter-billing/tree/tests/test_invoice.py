from datetime import date
from decimal import Decimal
from pathlib import Path

from billing.invoice import build_invoice, render
from billing.readings import Reading
from billing.tariffs import STANDARD

GOLDEN = Path(__file__).parent / "golden"


def april(kwh, estimated=False):
    return [Reading(date(2024, 4, 1), 4000), Reading(date(2024, 5, 1), 4000 + kwh, estimated)]


def test_small_household_totals():
    invoice = build_invoice("A-1001", STANDARD, april(250))
    assert invoice.net == Decimal("41.50")
    assert invoice.vat == Decimal("2.08")
    assert invoice.total == Decimal("43.58")


def test_empty_flat_pays_the_minimum():
    invoice = build_invoice("A-1001", STANDARD, april(10))
    assert invoice.lines[-1].label == "Minimum charge top-up"
    assert invoice.net == Decimal("12.00")


def test_estimated_invoice_says_so():
    invoice = build_invoice("A-1001", STANDARD, april(250, estimated=True))
    assert render(invoice).startswith("Account A-1001 (estimated)\n")


def test_large_household_statement():
    invoice = build_invoice("A-1001", STANDARD, april(800))
    assert render(invoice) == (GOLDEN / "large_household.txt").read_text()
