"""Contacts and the normal forms used to compare them."""

import re
from dataclasses import dataclass, field

MIN_PHONE_DIGITS = 7


def normal_email(text):
    """Lower-case an address and drop its +tag. None if it is not an address."""
    local, at, domain = text.strip().lower().partition("@")
    if not (local and at and domain):
        return None
    return f"{local.split('+')[0]}@{domain}"


def normal_phone(text):
    """The digits of a number, without the North American country code."""
    digits = re.sub(r"\D", "", text)
    if len(digits) == 11 and digits.startswith("1"):
        digits = digits[1:]
    if len(digits) < MIN_PHONE_DIGITS:
        return None
    return digits


@dataclass
class Contact:
    name: str
    emails: list = field(default_factory=list)
    phones: list = field(default_factory=list)
    company: str = ""

    def keys(self):
        """Everything that identifies this contact."""
        found = {("email", normal_email(email)) for email in self.emails}
        found |= {("phone", normal_phone(phone)) for phone in self.phones}
        return {key for key in found if key[1]}
