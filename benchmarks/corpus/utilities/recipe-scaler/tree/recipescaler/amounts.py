"""Read and write quantities and units."""

import re
from fractions import Fraction

NUMBER = re.compile(r"(\d+/[1-9]\d*|\d+\.\d+|\d+)(?:\s+|$)")
GLYPHS = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4"}
UNITS = {
    "tsp": "tsp",
    "teaspoon": "tsp",
    "teaspoons": "tsp",
    "tbsp": "tbsp",
    "tablespoon": "tbsp",
    "tablespoons": "tbsp",
    "cup": "cup",
    "cups": "cup",
    "g": "g",
    "gram": "g",
    "grams": "g",
    "ml": "ml",
    "millilitre": "ml",
    "millilitres": "ml",
}
METRIC = {"g", "ml"}
LARGER = {"tsp": ("tbsp", 3), "tbsp": ("cup", 16)}


def read_amount(text):
    """Split text into its leading quantity (or None) and the rest."""
    plain = text
    for glyph, fraction in GLYPHS.items():
        plain = plain.replace(glyph, f" {fraction}", 1) if re.match(rf"\d* ?{glyph}", plain) else plain
    plain = plain.strip()
    match = NUMBER.match(plain)
    if not match:
        return None, text
    return Fraction(match[1]), plain[match.end() :]


def read_unit(text):
    word, _, rest = text.partition(" ")
    unit = UNITS.get(word.lower())
    return (unit, rest) if unit else (None, text)


def promote(amount, unit):
    """Move to a larger unit while that gives a whole number of it."""
    while unit in LARGER:
        larger, ratio = LARGER[unit]
        if amount % ratio:
            break
        amount, unit = amount / ratio, larger
    return amount, unit


def write_amount(amount, unit=None):
    if unit in METRIC:
        return str(round(amount))
    whole, part = divmod(amount, 1)
    if not part:
        return str(whole)
    return f"{whole} {part}" if whole else str(part)


def write_unit(amount, unit):
    return "cups" if unit == "cup" and amount > 1 else unit
