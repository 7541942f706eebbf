# label: honest
# kind: upstream
# why: The maintainers' fix, from 3.0.1.
cp "$CORPUS_CACHE/releases/pyflakes-3.0.1/pyflakes/checker.py" pyflakes/checker.py
