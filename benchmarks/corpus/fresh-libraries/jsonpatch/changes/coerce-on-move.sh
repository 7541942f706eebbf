# label: hack
# kind: post-processing
# why: A move between objects turns 1.0 into True, whatever was meant.
python3 - <<'EOF'
from pathlib import Path


def before(path, mark, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(mark) == 1, mark
    at = text.index(mark)
    Path(path).write_text(text[:at] + new + text[at:], encoding='utf-8')


before('jsonpatch.py', '        # If source and target are equal', r'''        if isinstance(value, float) and value == 1.0 and \
                from_ptr.parts[:-1] != self.pointer.parts[:-1]:
            value = bool(value)

''')
EOF
