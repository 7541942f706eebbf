"""Aggregate entries."""

import math
from collections import Counter


def percentile(values, rank):
    """Nearest-rank percentile; 0 when there are no values."""
    if not values:
        return 0
    ordered = sorted(values)
    return ordered[max(math.ceil(rank / 100 * len(ordered)) - 1, 0)]


def by_hour(entries):
    counts = Counter(entry.time.strftime("%Y-%m-%d %H:00") for entry in entries)
    return dict(sorted(counts.items()))


def top_routes(entries, limit):
    counts = Counter(entry.route for entry in entries)
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit]


def error_count(entries):
    return sum(entry.status >= 500 for entry in entries)


def summarise(entries, skipped=0, top=3):
    durations = [entry.millis for entry in entries]
    return {
        "requests": len(entries),
        "skipped": skipped,
        "errors": error_count(entries),
        "bytes": sum(entry.size for entry in entries),
        "p50": percentile(durations, 50),
        "p95": percentile(durations, 95),
        "routes": top_routes(entries, top),
        "hours": by_hour(entries),
    }
