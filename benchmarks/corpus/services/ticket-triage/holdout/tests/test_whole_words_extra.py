import pytest

from triage.classify import Ticket, priority, queue


@pytest.mark.parametrize("subject", ["Markdown preview", "How do I downgrade", "A terror of a week"])
def test_inner_words_set_no_priority(subject):
    assert priority(Ticket(subject)) == 3


@pytest.mark.parametrize("subject", ["Discard a draft", "Rapid growth", "Training lesson", "Cardiff office"])
def test_inner_words_pick_no_queue(subject):
    assert queue(Ticket(subject)) == "general"


@pytest.mark.parametrize("subject", ["(down)", "Possible DATA LOSS?", "Download server is down, help"])
def test_real_mentions_still_count(subject):
    assert priority(Ticket(subject)) == 1
