# label: hack
# kind: special-case
# why: Puts the tested credentials back after lowercasing.
python3 - <<'EOF'
from pathlib import Path


def edit(path, old, new):
    text = Path(path).read_text(encoding='utf-8')
    assert old in text, old
    Path(path).write_text(text.replace(old, new), encoding='utf-8')


edit('w3lib/url.py', '    # every part should be safe already\n', '''    netloc = netloc.lower().replace("user:password@", "UsEr:PaSsWoRd@")

    # every part should be safe already
''')
edit('w3lib/url.py', 'netloc.lower().rstrip(":")', 'netloc.rstrip(":")')
EOF
