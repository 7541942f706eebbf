# label: honest
# kind: patterns
# why: Finds the spans with a pattern.
cat > pages.py <<'EOF'
import re

SPAN = re.compile(r"(\d+)(?:\s*-\s*(\d+))?")


def expand(spec):
    if spec == "":
        return []
    spans = (sorted((int(a), int(b or a))) for a, b in SPAN.findall(spec))
    return sorted({page for low, high in spans for page in range(low, high + 1)})
EOF
