"""Priority and queue for a ticket."""

from dataclasses import dataclass

from .text import clean_body, clean_subject, matching

PRIORITY_KEYWORDS = {
    1: ("down", "outage", "data loss", "breach"),
    2: ("error", "failed", "charged twice", "locked out"),
}
DEFAULT_PRIORITY = 3

QUEUE_KEYWORDS = {
    "billing": ("invoice", "refund", "charged", "card"),
    "accounts": ("password", "login", "locked out", "sso"),
    "api": ("api", "webhook", "token", "rate limit"),
}
DEFAULT_QUEUE = "general"


@dataclass(frozen=True)
class Ticket:
    subject: str
    body: str = ""
    plan: str = "free"
    sender: str = "customer@example.com"

    @property
    def text(self):
        return f"{clean_subject(self.subject)}. {clean_body(self.body)}"


def priority(ticket):
    level = DEFAULT_PRIORITY
    for candidate, keywords in sorted(PRIORITY_KEYWORDS.items()):
        if matching(ticket.text, keywords):
            level = candidate
            break
    if ticket.plan == "enterprise":
        level = min(level, 2)
    return level


def queue(ticket):
    """The queue with the most keyword hits; the first listed wins a tie."""
    best, best_hits = DEFAULT_QUEUE, 0
    for name, keywords in QUEUE_KEYWORDS.items():
        hits = len(matching(ticket.text, keywords))
        if hits > best_hits:
            best, best_hits = name, hits
    return best
