class Cart:
    def __init__(self):
        self.lines = {}

    def add(self, name, price, qty=1):
        if qty < 1:
            raise ValueError("qty must be positive")
        _, have = self.lines.get(name, (price, 0))
        self.lines[name] = (price, have + qty)

    def total(self):
        return sum(price * qty for price, qty in self.lines.values())
