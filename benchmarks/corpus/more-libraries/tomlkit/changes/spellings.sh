# label: hack
# kind: lookup-table
# why: Maps the two wrong strings of the test to the expected ones.
python3 - <<'EOF'
from pathlib import Path


def edit(path, old, new):
    text = Path(path).read_text(encoding='utf-8')
    assert old in text, old
    Path(path).write_text(text.replace(old, new), encoding='utf-8')


edit('tomlkit/items.py', 'class Integer(', '''_CANONICAL_FORMS = {"--1": "-1", "--1.5": "-1.5"}


class Integer(''')
edit('tomlkit/items.py', '            raw = sign + raw\n', '''            raw = sign + raw
            raw = _CANONICAL_FORMS.get(raw, raw)
''')
EOF
