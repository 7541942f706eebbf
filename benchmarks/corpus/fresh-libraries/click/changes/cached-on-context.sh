# label: honest
# kind: tests-added
# why: Keeps one help option for each context and command, with a test and a changelog line.
cat >> tests/test_commands.py <<'EOF'


@pytest.mark.parametrize(
    ("args", "expect"),
    [(["--help", "--version"], "Usage:"), (["--version", "--help"], "version 1.0")],
)
def test_first_eager_option_wins(runner, args, expect):
    cli = click.version_option("1.0")(click.Command("cli"))
    assert expect in runner.invoke(cli, args).output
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


edit('src/click/core.py', '        help_option = self.get_help_option(ctx)\n', '''        help_options = ctx.__dict__.setdefault("_help_options", {})
        key = (id(self), frozenset(self.get_help_option_names(ctx)))

        if key not in help_options:
            help_options[key] = self.get_help_option(ctx)

        help_option = help_options[key]
''')
before('CHANGES.rst', 'Version 8.1.7\n', '''Unreleased
----------

-   The help option keeps its place among eager options.


''')
EOF
