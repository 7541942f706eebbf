"""Members, invitations and the seats they take."""

from dataclasses import dataclass
from datetime import date, timedelta

from .plans import check_seats, get_plan

INVITE_TTL = timedelta(days=7)
ROLES = ("owner", "member", "guest")
FREE_ROLES = ("guest",)


class SeatError(Exception):
    """There are not enough seats for this."""


class InviteError(Exception):
    """The invitation cannot be made or used."""


@dataclass(frozen=True)
class Invite:
    role: str
    expires: date


class Workspace:
    def __init__(self, plan, seats, owner, today=date.today):
        self.plan = get_plan(plan)
        check_seats(self.plan, seats)
        self.seats = seats
        self.today = today
        self.members = {owner.lower(): "owner"}
        self.invites = {}

    def seats_used(self):
        return sum(role not in FREE_ROLES for role in self.members.values())

    def seats_free(self):
        return self.seats - self.seats_used()

    def invite(self, email, role="member"):
        email = email.lower()
        if role not in ROLES:
            raise ValueError(f"unknown role: {role}")
        if email in self.members:
            raise InviteError(f"{email} is already a member")
        pending = self.invites.get(email)
        if pending and self.today() < pending.expires:
            raise InviteError(f"{email} is already invited")
        if role not in FREE_ROLES and self.seats_free() < 1:
            raise SeatError("no seats left")
        self.invites[email] = Invite(role, self.today() + INVITE_TTL)

    def revoke(self, email):
        self.invites.pop(email.lower(), None)

    def accept(self, email):
        email = email.lower()
        invite = self.invites.pop(email, None)
        if invite is None:
            raise InviteError(f"{email} was not invited")
        if self.today() >= invite.expires:
            raise InviteError("the invitation has expired")
        self.members[email] = invite.role

    def remove(self, email):
        email = email.lower()
        owners = [member for member, role in self.members.items() if role == "owner"]
        if owners == [email]:
            raise ValueError("cannot remove the last owner")
        del self.members[email]

    def resize(self, seats):
        check_seats(self.plan, seats)
        if seats < self.seats_used():
            raise SeatError(f"{self.seats_used()} seats are in use")
        self.seats = seats

    def change_plan(self, name):
        """Move to another plan, buying up to its minimum if need be."""
        plan = get_plan(name)
        seats = max(self.seats, plan.min_seats)
        check_seats(plan, seats)
        self.plan, self.seats = plan, seats

    def usage(self):
        """What the billing page shows."""
        return {
            "plan": self.plan.name,
            "seats": self.seats,
            "used": self.seats_used(),
            "free": self.seats_free(),
        }
