import pytest

from logdigest.digest import by_hour
from logdigest.parse import parse_line


@pytest.mark.parametrize(
    "stamp, hour",
    [
        ("01/Jan/2025:00:30:00 +0100", "2024-12-31 23:00"),
        ("10/Jul/2024:20:00:00 -0600", "2024-07-11 02:00"),
        ("10/Jul/2024:08:40:00 -0330", "2024-07-10 12:00"),
        ("10/Jul/2024:08:10:00 +0530", "2024-07-10 02:00"),
    ],
)
def test_hour_is_utc(stamp, hour):
    entry = parse_line(f'192.0.2.9 - - [{stamp}] "GET / HTTP/1.1" 200 1 1')
    assert by_hour([entry]) == {hour: 1}
