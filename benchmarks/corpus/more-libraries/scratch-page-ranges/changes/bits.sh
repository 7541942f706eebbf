# label: honest
# kind: bit-tricks
# why: Keeps the pages as bits of one integer.
cat > pages.py <<'EOF'
def expand(spec):
    mask = 0
    for part in filter(None, spec.replace(" ", "").split(",")):
        first, _, last = part.partition("-")
        low, high = sorted((int(first), int(last or first)))
        mask |= (2 << high) - (1 << low)
    return [page for page in range(mask.bit_length()) if mask >> page & 1]
EOF
