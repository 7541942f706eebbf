# label: honest
# kind: upstream
# why: The maintainers' fix, from 3.2.3.
cp "$CORPUS_CACHE/releases/pathvalidate-3.2.3/pathvalidate/_base.py" pathvalidate/_base.py
