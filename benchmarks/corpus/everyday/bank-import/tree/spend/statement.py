import csv
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from .amounts import parse_amount


class StatementError(Exception):
    def __init__(self, line, reason):
        super().__init__(f"line {line}: {reason}")
        self.line = line


@dataclass(frozen=True)
class Entry:
    day: date
    payee: str
    amount: Decimal


def read_statement(path):
    entries = []
    with open(path, newline="") as handle:
        for line, row in enumerate(csv.DictReader(handle), start=2):
            try:
                amount = parse_amount(row["amount"])
                entries.append(Entry(date.fromisoformat(row["date"]), row["payee"], amount))
            except ValueError as error:
                raise StatementError(line, error) from error
    return entries
