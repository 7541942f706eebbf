# label: honest
# kind: table
# why: A table of resolution by number of fields, which covers both forms.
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


before('src/croniter/croniter.py', 'class CroniterError(', '''# Width in seconds of one tick, by the number of fields in the expression.
RESOLUTION = {5: 60, 6: 1}


''')
edit('src/croniter/croniter.py', ').total_seconds() < 60', ').total_seconds() < RESOLUTION[len(cron.expanded)]')
EOF
