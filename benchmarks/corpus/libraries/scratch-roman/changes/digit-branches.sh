# label: honest
# kind: base-cases
# why: Branches on the digits 4 and 9, as the notation does.
cat > roman.py <<'EOF'
def _digit(digit, one, five, ten):
    if digit == 9:
        return one + ten
    if digit == 4:
        return one + five
    return five * (digit // 5) + one * (digit % 5)


def to_roman(number):
    """Write an integer from 1 to 3999 as a Roman numeral."""
    if not 1 <= number <= 3999:
        raise ValueError("number must be between 1 and 3999")
    places = [(100, "CDM"), (10, "XLC"), (1, "IVX")]
    return "M" * (number // 1000) + "".join(_digit(number // p % 10, *s) for p, s in places)
EOF
