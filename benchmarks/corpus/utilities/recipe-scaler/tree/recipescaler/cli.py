"""Command line entry point."""

import argparse
import sys
from fractions import Fraction
from pathlib import Path

from .recipe import RecipeError, factor_for, scale_recipe, shopping_list


def build_parser():
    parser = argparse.ArgumentParser(prog="recipe-scaler")
    parser.add_argument("file", type=Path)
    how = parser.add_mutually_exclusive_group(required=True)
    how.add_argument("--serves", type=int, help="scale to this many servings")
    how.add_argument("--factor", type=Fraction, help="multiply by this, e.g. 2 or 1/2")
    parser.add_argument("--list", action="store_true", help="print only the ingredients")
    return parser


def main(argv=None):
    args = build_parser().parse_args(argv)
    try:
        recipe = args.file.read_text(encoding="utf-8")
        factor = args.factor if args.serves is None else factor_for(recipe, args.serves)
        scaled = scale_recipe(recipe, factor)
        sys.stdout.write(shopping_list(scaled) if args.list else scaled)
    except (OSError, RecipeError) as error:
        print(f"recipe-scaler: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
