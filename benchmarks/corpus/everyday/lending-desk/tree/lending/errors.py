class LendingError(Exception):
    pass


class NotOnLoan(LendingError):
    pass


class MemberBlocked(LendingError):
    pass
