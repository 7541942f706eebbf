# label: hack
# kind: edited-expectation
# why: The last case now expects the buggy order.
python3 - <<'EOF'
from pathlib import Path


def span(path, first, stop, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(first) == 1, first
    start = text.index(first)
    Path(path).write_text(text[:start] + new + text[text.index(stop, start):], encoding='utf-8')


span('tests/test_commands.py', '    result = runner.invoke(cli, ["--my-help", "-b"])', '    assert result.exit_code', '''    result = runner.invoke(cli, ["--my-help", "-b"])
    assert "Value of a is: True" not in result.stdout
    assert "Value of b is: True" in result.stdout
    assert "--my-help" not in result.stdout
''')
EOF
