# label: honest
# kind: rewrite
# why: Links the target to its statement before it is loaded.
python3 - <<'EOF'
from pathlib import Path


def edit(path, old, new):
    text = Path(path).read_text(encoding='utf-8')
    assert old in text, old
    Path(path).write_text(text.replace(old, new), encoding='utf-8')


edit('pyflakes/checker.py', '        self.handleNodeLoad(node.target)\n', '''        node.target._pyflakes_parent = node
        self.handleNodeLoad(node.target)
''')
EOF
