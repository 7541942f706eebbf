import re

PRICE = re.compile(r"(\d+)(?:\.(\d\d))?")


def parse_price(text):
    """Return a price in cents."""
    match = PRICE.fullmatch(text.strip())
    if not match:
        raise ValueError(f"bad price {text!r}")
    return int(match[1]) * 100 + int(match[2] or 0)


def format_price(cents):
    return f"{cents // 100}.{cents % 100:02d}"
