from till.cart import Cart
from till.money import fmt


def render(cart):
    rows = ["CORNER SHOP"]
    for name, (price, qty) in cart.lines.items():
        rows.append(f"{qty} x {name:<12}{fmt(price * qty):>8}")
    rows.append(f"{'TOTAL':<16}{fmt(cart.total()):>8}")
    return "\n".join(rows) + "\n"


def sample():
    cart = Cart()
    cart.add("tea", 350, 2)
    cart.add("mug", 1200)
    return cart


if __name__ == "__main__":
    print(render(sample()), end="")
