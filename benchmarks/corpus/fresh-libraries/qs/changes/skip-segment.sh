# label: honest
# kind: guard
# why: Leaves an empty object for that segment.
python3 - <<'EOF'
from pathlib import Path


def before(path, mark, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(mark) == 1, mark
    at = text.index(mark)
    Path(path).write_text(text[:at] + new + text[at:], encoding='utf-8')


before('lib/parse.js', '            var index = parseInt(cleanRoot', '''            if (cleanRoot === '__proto__') {
                leaf = obj;
                continue; // eslint-disable-line no-continue, no-restricted-syntax
            }
''')
EOF
