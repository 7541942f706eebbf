from datetime import datetime, timedelta

import pytest

from support import FakePager
from triage.classify import Ticket
from triage.desk import Desk

NOW = datetime(2024, 5, 6, 3, 0)


def test_outage_pages_on_call():
    pager = FakePager()
    case = Desk(pager).receive(Ticket("Fwd: Outage in eu-west"), NOW)
    assert pager.pages == ["#1 Outage in eu-west"]
    assert case.due == NOW + timedelta(minutes=30)


def test_download_question_does_not_page():
    pager = FakePager()
    Desk(pager).receive(Ticket("Cannot download my invoice"), NOW)
    assert pager.pages == []


def test_reply_joins_the_open_case():
    pager = FakePager()
    desk = Desk(pager)
    desk.receive(Ticket("Outage"), NOW)
    case = desk.receive(Ticket("RE: re: outage"), NOW)
    assert case.number == 1
    assert case.messages == 2
    assert pager.pages == ["#1 Outage"]


def test_subject_is_required():
    with pytest.raises(ValueError, match="subject"):
        Desk(FakePager()).receive(Ticket("Re: "), NOW)


def test_overdue_is_most_urgent_first():
    desk = Desk(FakePager())
    for subject in ("A question", "Export failed", "Outage"):
        desk.receive(Ticket(subject), NOW)
    assert [case.number for case in desk.overdue(NOW + timedelta(hours=5))] == [3, 2]


def test_closed_case_is_not_overdue():
    desk = Desk(FakePager())
    desk.close(desk.receive(Ticket("Outage"), NOW).number)
    assert desk.overdue(NOW + timedelta(days=2)) == []
