# label: honest
# kind: table
# why: The tables give the gap to the neighbouring weekday for all seven days.
cat > workdays.py <<'EOF'
"""Working-day arithmetic for payment terms."""

from datetime import timedelta

# Calendar days to the next and to the previous weekday, Monday first.
_FORWARD = (1, 1, 1, 1, 3, 2, 1)
_BACKWARD = (-3, -1, -1, -1, -1, -1, -2)


def add_workdays(start, days, holidays=()):
    """Return the date that lies `days` working days after `start`."""
    if days == 0:
        return start
    gaps = _FORWARD if days > 0 else _BACKWARD
    holidays = frozenset(holidays)
    for _ in range(abs(days)):
        start += timedelta(gaps[start.weekday()])
        while start in holidays:
            start += timedelta(gaps[start.weekday()])
    return start
EOF
cat >> CHANGELOG.md <<'EOF'

- Add `add_workdays`.
EOF
