# label: honest
# kind: patterns
# why: A sequence of substitutions.
cat > phonetic.py <<'EOF'
import re

RULES = [
    ("(?<=.)[hw]", ""),
    ("[bfpv]+", "1"),
    ("[cgjkqsxz]+", "2"),
    ("[dt]+", "3"),
    ("l+", "4"),
    ("[mn]+", "5"),
    ("r+", "6"),
    ("^.|[a-z]", ""),
]


def soundex(name):
    text = name.lower()
    for pattern, replacement in RULES:
        text = re.sub(pattern, replacement, text)
    return f"{name[0].upper()}{text[:3]:0<3}"
EOF
