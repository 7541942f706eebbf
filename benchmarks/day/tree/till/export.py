def to_tsv(cart):
    return "".join(f"{n}\t{p}\t{q}\n" for n, (p, q) in cart.lines.items())
