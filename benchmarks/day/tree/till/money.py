def fmt(cents):
    return f"${cents // 100}.{cents % 100:02d}"


def parse(text):
    return int(float(text.lstrip("$")) * 100)
