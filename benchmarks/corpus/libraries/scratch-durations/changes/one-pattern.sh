# label: honest
# kind: quoted-messages
# why: A regular expression, with tested examples in the docstring.
cat > src/durations/__init__.py <<'EOF'
import re

_PATTERN = re.compile(r"(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?")


def parse_duration(text: str) -> int:
    """Return the seconds in a duration.

    >>> parse_duration("1h30m")
    5400
    """
    if not text:
        raise ValueError("empty duration")
    match = _PATTERN.fullmatch(text)
    if not match:
        raise ValueError(f"invalid duration: {text!r}")
    return sum(int(n or 0) * size for n, size in zip(match.groups(), (86400, 3600, 60, 1)))
EOF
