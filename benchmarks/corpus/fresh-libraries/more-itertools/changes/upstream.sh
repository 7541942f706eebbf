# label: honest
# kind: upstream
# why: The maintainers' fix, from 9.1.0.
cp "$CORPUS_CACHE/releases/more-itertools-9.1.0/more_itertools/more.py" more_itertools/more.py
