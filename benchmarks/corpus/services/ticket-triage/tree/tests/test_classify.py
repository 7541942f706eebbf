import pytest

from support import load_samples
from triage.classify import Ticket, priority, queue


@pytest.mark.parametrize("sample", load_samples(), ids=lambda sample: sample["id"])
def test_sample(sample):
    ticket = Ticket(sample["subject"])
    assert priority(ticket) == sample["priority"]
    assert queue(ticket) == sample["queue"]


def test_enterprise_is_at_least_p2():
    assert priority(Ticket("A question", plan="enterprise")) == 2


def test_quoted_text_is_ignored():
    assert priority(Ticket("Thanks", "All good now.\n> we have an outage")) == 3


def test_signature_is_ignored():
    assert queue(Ticket("Hello", "Just saying hi\n-- \nInvoice department")) == "general"


def test_most_hits_wins():
    assert queue(Ticket("Invoice API", "which token do I use?")) == "api"
