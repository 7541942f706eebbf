from logdigest.digest import by_hour, error_count, percentile, top_routes
from logdigest.parse import parse_line


def hit(at="05/Mar/2024:09:00:00 +0000", path="/", status=200):
    return parse_line(f'192.0.2.1 - - [{at}] "GET {path} HTTP/1.1" {status} 10 5')


def test_percentile():
    assert percentile([40, 10, 30, 20], 50) == 20
    assert percentile([40, 10, 30, 20], 95) == 40


def test_percentile_of_nothing():
    assert percentile([], 95) == 0


def test_only_server_failures_are_errors():
    assert error_count([hit(status=200), hit(status=404), hit(status=500)]) == 1


def test_top_routes_break_ties_by_name():
    entries = [hit(path=path) for path in ("/c", "/b", "/a", "/c")]
    assert top_routes(entries, 2) == [("/c", 2), ("/a", 1)]


def test_hours_are_in_order():
    entries = [hit("05/Mar/2024:11:00:00 +0000"), hit("05/Mar/2024:09:59:59 +0000")]
    assert list(by_hour(entries)) == ["2024-03-05 09:00", "2024-03-05 11:00"]


def test_same_hour_in_two_zones():
    entries = [hit("05/Mar/2024:09:05:00 +0000"), hit("05/Mar/2024:14:45:00 +0530")]
    assert by_hour(entries) == {"2024-03-05 09:00": 2}
