from datetime import datetime, timezone

import pytest

from logdigest.parse import ParseError, parse_line, parse_lines, parse_time, route_of

GOOD = '192.0.2.1 - - [05/Mar/2024:09:02:11 +0000] "GET /about HTTP/1.1" 200 512 20'


def test_fields():
    entry = parse_line(GOOD)
    assert entry.client == "192.0.2.1"
    assert entry.method == "GET"
    assert entry.route == "/about"
    assert entry.status == 200
    assert entry.size == 512
    assert entry.millis == 20


def test_dash_size_is_zero():
    assert parse_line(GOOD.replace(" 512 ", " - ")).size == 0


def test_utc_time():
    assert parse_time("05/Mar/2024:09:02:11 +0000") == datetime(2024, 3, 5, 9, 2, 11, tzinfo=timezone.utc)


def test_bad_time():
    with pytest.raises(ParseError, match="bad timestamp"):
        parse_time("yesterday")


def test_route_drops_query():
    assert route_of("/search?q=1") == "/search"


def test_route_groups_ids():
    assert route_of("/users/12/orders/9") == "/users/:id/orders/:id"


def test_route_keeps_versions():
    assert route_of("/v2/users") == "/v2/users"


def test_unreadable_lines_are_counted():
    entries, skipped = parse_lines([GOOD, "", "noise", GOOD])
    assert (len(entries), skipped) == (2, 1)
