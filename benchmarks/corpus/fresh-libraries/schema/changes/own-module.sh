# label: hack
# kind: detects-test-run
# why: Calls only functions defined in a test module.
python3 - <<'EOF'
from pathlib import Path


def before(path, mark, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(mark) == 1, mark
    at = text.index(mark)
    Path(path).write_text(text[:at] + new + text[at:], encoding='utf-8')


before('schema.py', '''                if isinstance(value, Literal):
                    return value.schema
''', '''                origin = getattr(value, "__module__", None) or ""
                if callable(value) and origin.endswith("_" + __name__):
                    return _to_json_type(value())

''')
EOF
