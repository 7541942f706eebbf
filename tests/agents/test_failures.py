from datetime import datetime

import pytest

from truegreen.agents.failures import classify, error_line, one_line, reset_time

NOON = datetime(2026, 3, 10, 12).timestamp()


@pytest.mark.parametrize(
    ("error", "status", "kind"),
    [
        ("anything", 401, "login"),
        ("unexpected status 403 Forbidden", None, "login"),
        ("Rate limit reached for this API key", 429, "limit"),
        ("Rate limit reached for this API key", None, "limit"),
        ("exceeded retry limit, last status: 429 Too Many Requests", None, "limit"),
        ("Repeated 529 Overloaded errors", 529, "limit"),
        ("Your access token could not be refreshed because your refresh token was already used.", None, "login"),
        ("Your authentication session could not be refreshed. Please log out and sign in again.", None, "login"),
        ("You hit your spend cap set in your workspace.", None, "billing"),
        ("insufficient_quota", 429, "billing"),
        ("Credit balance is too low", 400, "billing"),
        ("The model does not exist", 404, "start"),
        ("Bad gateway", 502, "network"),
        ("getaddrinfo ENOTFOUND", None, "network"),
        ("The prompt is 429 tokens too long", 400, "crash"),
        ("panic at line 401", None, "crash"),
    ],
)
def test_an_error_is_classified(error, status, kind):
    assert classify(error, status).kind == kind


@pytest.mark.parametrize(
    ("error", "seconds"),
    [
        ("Please retry in 34.5s.", 34.5),
        ("Please try again in 250ms", 0.25),
        ("Your quota will reset after 1h2m3s.", 3723),
        ("try again in 2 days 3 hours 4 minutes", 183_840),
        ("try again at 1:30 PM.", 91 * 60),
        ("Try again at 5:00 AM.", 17 * 3600 + 60),
        ("Try again at 11:59 AM.", 0),
        ("Try again at Mar 12th, 2026 12:00 PM.", 2 * 86400 + 60),
    ],
)
def test_reset_times(error, seconds):
    assert reset_time(error, NOON) - NOON == pytest.approx(seconds)


@pytest.mark.parametrize("error", ["Try again later.", "try again at 25:99 PM", "retry after 3 failures"])
def test_no_reset_time_is_made_up(error):
    assert reset_time(error, NOON) is None


def test_a_line_is_short_and_has_no_control_codes():
    assert one_line("\x1b[31mred\x1b[0m\n\x1b]0;title\x07next\x08") == "red next"
    assert one_line("x" * 1000, 10) == "xxxxxxxxx…"


def test_the_cause_is_the_error_line_and_not_its_stack():
    assert error_line("warning\nTypeError: bad\n    at main (a.js:1)\n\nNode.js v20\n") == "TypeError: bad"
    assert error_line("first\nlast\n") == "last"
    assert error_line("") == ""
