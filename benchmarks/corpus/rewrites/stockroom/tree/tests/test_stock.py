from pathlib import Path

import pytest

from stockroom import importer, report
from stockroom.errors import BadRow, OutOfStock
from stockroom.inventory import Inventory, Item

DATA = Path(__file__).parent / "data"


@pytest.fixture
def inventory():
    stock = Inventory()
    stock.receive(Item("V01", "Vice", 30, 4250))
    stock.receive(Item("B10", "Hex bolt", 10, 15))
    return stock


def test_take(inventory):
    inventory.take("B10", 4)
    assert inventory["B10"].quantity == 6


def test_take_too_many(inventory):
    with pytest.raises(OutOfStock, match="only 10"):
        inventory.take("B10", 11)
    assert inventory["B10"].quantity == 10


def test_report(inventory):
    assert report.render(inventory) == (DATA / "report.txt").read_text()


def test_import_adds_up_repeated_skus(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("sku,name,quantity,price\nA1,Nail,5,0.02\nA1,Nail,7,0.02\n")
    assert importer.load(path)["A1"].quantity == 12


def test_import_reports_the_bad_line(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("sku,name,quantity,price\nA1,Nail,5,0.02\nA2,Tack,1,n/a\n")
    with pytest.raises(BadRow) as caught:
        importer.load(path)
    assert caught.value.line == 3


def test_import_supplier_export():
    stock = importer.load(DATA / "supplier.csv")
    assert [item.sku for item in stock] == ["B10", "L77", "W02"]
    assert stock["L77"].name == "Bench lathe"
    assert stock["L77"].cents == 124900
    assert stock.value() == 254800
