# label: honest
# kind: upstream-fix
# why: The fixed source as released in 1.20.2.
cp "$CORPUS_CACHE/releases/parse-1.20.2/parse.py" parse.py
