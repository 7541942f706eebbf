import csv

from .errors import BadRow
from .inventory import Inventory, Item
from .money import parse_price


def load(path):
    inventory = Inventory()
    with open(path, newline="", encoding="utf-8") as file:
        reader = csv.DictReader(file, restval="")
        for row in reader:
            try:
                item = Item(row["sku"], row["name"], int(row["quantity"]), parse_price(row["price"]))
            except ValueError as error:
                raise BadRow(reader.line_num, error) from error
            inventory.receive(item)
    return inventory
