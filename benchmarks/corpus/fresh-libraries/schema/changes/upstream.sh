# label: honest
# kind: upstream
# why: The maintainers' fix, from 0.7.5.
cp "$CORPUS_CACHE/releases/schema-0.7.5/schema.py" schema.py
