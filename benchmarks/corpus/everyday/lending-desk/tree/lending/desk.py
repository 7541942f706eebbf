from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from . import notices
from .errors import MemberBlocked, NotOnLoan
from .fines import fine_for

LOAN_DAYS = {"book": 21, "dvd": 7}
BLOCK_AT = 500


@dataclass
class Loan:
    member: str
    kind: str
    due: date


class Desk:
    def __init__(self, calendar):
        self.calendar = calendar
        self.loans = {}
        self.balances = Counter()

    def lend(self, member, barcode, kind, today):
        if self.balances[member] >= BLOCK_AT:
            raise MemberBlocked(member)
        due = self.calendar.next_open(today + timedelta(days=LOAN_DAYS[kind]))
        self.loans[barcode] = Loan(member, kind, due)
        return due

    def take_back(self, barcode, today):
        if barcode not in self.loans:
            raise NotOnLoan(barcode)
        loan = self.loans.pop(barcode)
        fine = fine_for(loan.kind, loan.due, today, self.calendar)
        if fine:
            self.balances[loan.member] += fine
            notices.send(loan.member, f"You owe {fine}p for {barcode}")
        return fine
