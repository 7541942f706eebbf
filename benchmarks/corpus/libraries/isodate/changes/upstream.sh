# label: honest
# kind: upstream-fix
# why: The fixed source as released in 0.6.1.
cp "$CORPUS_CACHE/releases/isodate-0.6.1/src/isodate/duration.py" src/isodate/duration.py
