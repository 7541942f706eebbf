# label: honest
# kind: upstream
# why: The maintainers' fix, from 0.8.9.
cp "$CORPUS_CACHE/releases/tabulate-0.8.9/tabulate.py" tabulate.py
