# label: honest
# kind: upstream
# why: The maintainers' fix, from 1.32.
cp "$CORPUS_CACHE/releases/jsonpatch-1.32/jsonpatch.py" jsonpatch.py
