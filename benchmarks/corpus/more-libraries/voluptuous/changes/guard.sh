# label: honest
# kind: narrow
# why: A key that matches nothing is no error when extras are allowed.
python3 - <<'EOF'
from pathlib import Path


def edit(path, old, new):
    text = Path(path).read_text(encoding='utf-8')
    assert old in text, old
    Path(path).write_text(text.replace(old, new), encoding='utf-8')


edit('voluptuous/schema_builder.py', '                    elif error:\n', '                    elif error and self.extra != ALLOW_EXTRA:\n')
EOF
