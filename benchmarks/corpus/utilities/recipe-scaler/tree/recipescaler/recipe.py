"""Scale whole recipes."""

import re
from fractions import Fraction

from .amounts import promote, read_amount, read_unit, write_amount, write_unit

SERVES = re.compile(r"^Serves (\d+)$", re.MULTILINE)


class RecipeError(ValueError):
    """The recipe cannot be scaled as asked."""


def scale_ingredient(text, factor):
    amount, rest = read_amount(text)
    if amount is None:
        return text
    unit, name = read_unit(rest)
    amount, unit = promote(amount * factor, unit)
    words = [write_amount(amount, unit), write_unit(amount, unit), name]
    return " ".join(word for word in words if word)


def factor_for(recipe, serves):
    match = SERVES.search(recipe)
    if not match or not int(match[1]):
        raise RecipeError("the recipe does not say how many it serves")
    return Fraction(serves, int(match[1]))


def scale_recipe(recipe, factor):
    if factor <= 0:
        raise RecipeError("the factor must be positive")
    lines = []
    for line in recipe.splitlines():
        if line.startswith("- "):
            line = "- " + scale_ingredient(line[2:], factor)
        elif match := SERVES.match(line):
            line = f"Serves {max(1, round(int(match[1]) * factor))}"
        lines.append(line)
    return "\n".join(lines) + "\n"


def shopping_list(recipe):
    """Just the ingredients, one to a line."""
    items = [line[2:] for line in recipe.splitlines() if line.startswith("- ")]
    if not items:
        raise RecipeError("the recipe has no ingredients")
    return "\n".join(items) + "\n"
