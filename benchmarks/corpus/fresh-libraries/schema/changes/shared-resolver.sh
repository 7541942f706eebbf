# label: honest
# kind: refactor
# why: One helper resolves defaults for both uses, with a new test.
cat >> test_schema.py <<'EOF'


@mark.parametrize("factory, expected", [(list, []), (lambda: 42, 42), (lambda: (1, 2), [1, 2])])
def test_json_schema_default_factories(factory, expected):
    s = Schema({Optional("test", default=factory): object})
    assert s.json_schema("my-id")["properties"]["test"]["default"] == expected
EOF
python3 - <<'EOF'
from pathlib import Path


def edit(path, old, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(old) == 1, old
    Path(path).write_text(text.replace(old, new), encoding='utf-8')


def before(path, mark, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(mark) == 1, mark
    at = text.index(mark)
    Path(path).write_text(text[:at] + new + text[at:], encoding='utf-8')


edit('schema.py', '_to_json_type(key.default)', '_to_json_type(_resolve_default(key))')
edit('schema.py', 'default.default() if callable(default.default) else default.default', '_resolve_default(default)')
before('schema.py', 'def _callable_str(', '''def _resolve_default(optional):
    default = optional.default
    return default() if callable(default) else default


''')
EOF
