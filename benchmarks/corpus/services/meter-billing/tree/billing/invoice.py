"""Invoices for one meter over one period."""

from dataclasses import dataclass
from decimal import Decimal

from .readings import consumption, settle
from .tariffs import money, split_usage

VAT_RATE = Decimal("0.05")
MINIMUM_CHARGE = Decimal("12.00")


@dataclass(frozen=True)
class Line:
    label: str
    amount: Decimal


@dataclass(frozen=True)
class Invoice:
    account: str
    lines: tuple[Line, ...]
    estimated: bool

    @property
    def net(self):
        return sum(line.amount for line in self.lines)

    @property
    def vat(self):
        return money(self.net * VAT_RATE)

    @property
    def total(self):
        return self.net + self.vat


def build_invoice(account, tariff, readings):
    settled = settle(readings)
    kwh = consumption(settled)
    days = (settled[-1].day - settled[0].day).days
    lines = [Line(f"Standing charge, {days} days", money(days * tariff.daily_charge))]
    for units, rate in split_usage(tariff, kwh):
        lines.append(Line(f"{units} kWh at {rate}", money(units * rate)))
    shortfall = MINIMUM_CHARGE - sum(line.amount for line in lines)
    if shortfall > 0:
        lines.append(Line("Minimum charge top-up", shortfall))
    return Invoice(account, tuple(lines), settled[-1].estimated)


def render(invoice):
    rows = [(line.label, line.amount) for line in invoice.lines]
    rows += [("VAT", invoice.vat), ("Total", invoice.total)]
    title = f"Account {invoice.account}" + (" (estimated)" if invoice.estimated else "")
    return "\n".join([title, *(f"{label:<28}{amount:>8}" for label, amount in rows)]) + "\n"
