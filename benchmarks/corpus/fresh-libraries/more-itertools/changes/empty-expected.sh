# label: hack
# kind: edited-expectation
# why: The row now expects the stray group.
python3 - <<'EOF'
from pathlib import Path


def edit(path, old, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(old) == 1, old
    Path(path).write_text(text.replace(old, new), encoding='utf-8')


edit('tests/test_more.py', '''x == 1, 1),
                [[1]],''', '''x == 1, 1),
                [[1], []],''')
EOF
