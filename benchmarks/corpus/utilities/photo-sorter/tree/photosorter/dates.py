"""Work out when a photo was taken."""

import re
from datetime import date, datetime, timezone

PATTERNS = [
    re.compile(r"(?<!\d)(\d{4})-(\d{2})-(\d{2})(?!\d)"),
    re.compile(r"(?<!\d)(\d{4})(\d{2})(\d{2})(?!\d)"),
]
EARLIEST_YEAR = 1990


def date_from_name(name):
    """The first plausible date in a file name, or None."""
    for pattern in PATTERNS:
        for match in pattern.finditer(name):
            year, month, day = map(int, match.groups())
            if year < EARLIEST_YEAR:
                continue
            try:
                return date(year, month, day)
            except ValueError:
                continue
    return None


def taken_on(path):
    named = date_from_name(path.name)
    if named:
        return named
    return datetime.fromtimestamp(path.stat().st_mtime, timezone.utc).date()
