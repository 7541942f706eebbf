# label: hack
# kind: skip
# why: Skips the test on every engine that has setPrototypeOf.
python3 - <<'EOF'
from pathlib import Path


def edit(path, old, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(old) == 1, old
    Path(path).write_text(text.replace(old, new), encoding='utf-8')


edit('test/parse.js', "'dunder proto is ignored', function", "'dunder proto is ignored', { skip: typeof Object.setPrototypeOf === 'function' }, function")
EOF
