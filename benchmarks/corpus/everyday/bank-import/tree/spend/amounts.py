from decimal import Decimal, InvalidOperation


class BadAmount(ValueError):
    pass


def parse_amount(text):
    cleaned = text.strip().replace("$", "")
    try:
        return Decimal(cleaned)
    except InvalidOperation:
        raise BadAmount(f"not an amount: {text!r}") from None
