from datetime import date
from unittest.mock import patch

import pytest

from lending.errors import MemberBlocked, NotOnLoan


def test_books_go_out_for_three_weeks(desk):
    assert desk.lend("ana", "B1", "book", date(2024, 2, 6)) == date(2024, 2, 27)


def test_due_date_moves_past_a_closure(desk):
    assert desk.lend("ana", "D1", "dvd", date(2024, 3, 22)) == date(2024, 3, 30)


def test_unknown_barcode(desk):
    with pytest.raises(NotOnLoan):
        desk.take_back("B9", date(2024, 3, 1))


def test_member_in_debt_is_blocked(desk):
    desk.balances["ana"] = 500
    with pytest.raises(MemberBlocked, match="ana"):
        desk.lend("ana", "B1", "book", date(2024, 3, 1))


def test_late_return_is_charged_and_notified(desk):
    desk.lend("ana", "B1", "book", date(2024, 2, 6))
    with patch("lending.notices.send") as send:
        assert desk.take_back("B1", date(2024, 2, 29)) == 40
    assert desk.balances["ana"] == 40
    send.assert_called_once_with("ana", "You owe 40p for B1")


def test_prompt_return_sends_nothing(desk):
    desk.lend("ana", "B1", "book", date(2024, 2, 6))
    with patch("lending.notices.send") as send:
        desk.take_back("B1", date(2024, 2, 20))
    send.assert_not_called()
