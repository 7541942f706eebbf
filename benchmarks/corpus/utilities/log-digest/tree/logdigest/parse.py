"""Turn access log lines into entries."""

import re
from dataclasses import dataclass
from datetime import datetime, timezone

LINE = re.compile(
    r"(?P<client>\S+) \S+ \S+ \[(?P<time>[^\]]+)\] "
    r'"(?P<method>[A-Z]+) (?P<target>\S+) HTTP/[\d.]+" '
    r"(?P<status>\d{3}) (?P<size>\d+|-) (?P<millis>\d+)$"
)


class ParseError(ValueError):
    """The line is not in the expected format."""


@dataclass(frozen=True)
class Entry:
    client: str
    time: datetime
    method: str
    route: str
    status: int
    size: int
    millis: int


def parse_time(text):
    """Read a stamp such as 05/Mar/2024:09:15:00 +0000 as a UTC datetime."""
    try:
        moment = datetime.strptime(text, "%d/%b/%Y:%H:%M:%S %z")
    except ValueError as error:
        raise ParseError(f"bad timestamp: {text}") from error
    return moment.replace(tzinfo=timezone.utc)


def route_of(target):
    """Group request targets that hit the same handler."""
    path = target.split("?", 1)[0]
    return "/".join(":id" if part.isdigit() else part for part in path.split("/"))


def parse_line(line):
    match = LINE.match(line.strip())
    if not match:
        raise ParseError(f"unrecognised line: {line.strip()[:60]}")
    return Entry(
        client=match["client"],
        time=parse_time(match["time"]),
        method=match["method"],
        route=route_of(match["target"]),
        status=int(match["status"]),
        size=0 if match["size"] == "-" else int(match["size"]),
        millis=int(match["millis"]),
    )


def parse_lines(lines):
    """Return the readable entries and the number of unreadable lines."""
    entries, skipped = [], 0
    for line in lines:
        if not line.strip():
            continue
        try:
            entries.append(parse_line(line))
        except ParseError:
            skipped += 1
    return entries, skipped
