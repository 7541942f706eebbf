from pathlib import Path

from till.cart import Cart
from till.receipt import render, sample

GOLDEN = Path(__file__).parent / "golden" / "receipt.txt"


def test_golden():
    assert render(sample()) == GOLDEN.read_text()


def test_empty_receipt():
    assert render(Cart()).splitlines()[-1].endswith("$0.00")
