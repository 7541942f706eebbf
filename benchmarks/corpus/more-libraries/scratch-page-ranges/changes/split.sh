# label: honest
# kind: plain
# why: Splits and collects into a set.
cat > pages.py <<'EOF'
def expand(spec):
    pages = set()
    for part in spec.split(","):
        if part.strip():
            ends = [int(end) for end in part.split("-")]
            pages.update(range(min(ends), max(ends) + 1))
    return sorted(pages)
EOF
