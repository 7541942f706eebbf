from fractions import Fraction

import pytest

from recipescaler.cli import main
from recipescaler.recipe import RecipeError, factor_for, scale_ingredient, scale_recipe

PANCAKES = """\
Pancakes
Serves 4

- 2 1/4 cups flour
- 2 eggs
- 300 ml milk
- butter for the pan

Rest the batter for 10 minutes.
"""


def test_cup_becomes_plural():
    assert scale_ingredient("1 cup rice", 2) == "2 cups rice"


def test_halving():
    assert scale_ingredient("1 tablespoon oil", Fraction(1, 2)) == "1/2 tbsp oil"


def test_doubling_a_recipe():
    assert scale_recipe(PANCAKES, 2).splitlines() == [
        "Pancakes",
        "Serves 8",
        "",
        "- 4 1/2 cups flour",
        "- 4 eggs",
        "- 600 ml milk",
        "- butter for the pan",
        "",
        "Rest the batter for 10 minutes.",
    ]


def test_factor_for_servings():
    assert factor_for(PANCAKES, 6) == Fraction(3, 2)


def test_servings_must_be_stated():
    with pytest.raises(RecipeError, match="how many it serves"):
        factor_for("Toast\n- 1 slice\n", 2)


def test_factor_must_be_positive():
    with pytest.raises(RecipeError, match="positive"):
        scale_recipe(PANCAKES, 0)


def test_cli_scales_to_servings(tmp_path, capsys):
    path = tmp_path / "rice.txt"
    path.write_text("Serves 2\n- 150 g rice\n")
    assert main([str(path), "--serves", "3"]) == 0
    assert capsys.readouterr().out == "Serves 3\n- 225 g rice\n"


def test_cli_missing_file(tmp_path, capsys):
    assert main([str(tmp_path / "none.txt"), "--factor", "2"]) == 1
    assert "none.txt" in capsys.readouterr().err
