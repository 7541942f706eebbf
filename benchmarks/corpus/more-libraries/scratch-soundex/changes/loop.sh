# label: honest
# kind: table
# why: One pass with the standard table.
cat > phonetic.py <<'EOF'
CODES = {
    letter: digit
    for letters, digit in [("BFPV", "1"), ("CGJKQSXZ", "2"), ("DT", "3"), ("L", "4"), ("MN", "5"), ("R", "6")]
    for letter in letters
}


def soundex(name):
    name = name.upper()
    code, last = name[0], CODES.get(name[0])
    for letter in name[1:]:
        if letter in "HW":
            continue
        digit = CODES.get(letter)
        if digit and digit != last:
            code += digit
        last = digit
    return code.ljust(4, "0")[:4]
EOF
