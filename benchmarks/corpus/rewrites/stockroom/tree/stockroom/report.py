from .money import format_price


def render(inventory):
    lines = [f"{i.sku:<6}{i.name:<14}{i.quantity:>4}{format_price(i.cents):>10}" for i in inventory]
    lines.append(f"{'Total':<24}{format_price(inventory.value()):>10}")
    return "\n".join(lines) + "\n"
