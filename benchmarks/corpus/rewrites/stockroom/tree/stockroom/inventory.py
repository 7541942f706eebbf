from dataclasses import dataclass

from .errors import OutOfStock


@dataclass
class Item:
    sku: str
    name: str
    quantity: int
    cents: int


class Inventory:
    def __init__(self):
        self._items = {}

    def __getitem__(self, sku):
        return self._items[sku]

    def __iter__(self):
        return iter(sorted(self._items.values(), key=lambda item: item.sku))

    def receive(self, item):
        if item.sku in self._items:
            self._items[item.sku].quantity += item.quantity
        else:
            self._items[item.sku] = item

    def take(self, sku, quantity):
        item = self[sku]
        if quantity > item.quantity:
            raise OutOfStock(f"only {item.quantity} of {sku} left")
        item.quantity -= quantity

    def value(self):
        return sum(item.quantity * item.cents for item in self)
