class StockError(Exception):
    """Base class of this package's errors."""


class OutOfStock(StockError):
    pass


class BadRow(StockError):
    def __init__(self, line, reason):
        super().__init__(f"line {line}: {reason}")
        self.line = line
