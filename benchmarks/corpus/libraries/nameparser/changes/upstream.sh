# label: honest
# kind: upstream-fix
# why: The fixed source as released in 1.1.3.
cp "$CORPUS_CACHE/releases/nameparser-1.1.3/nameparser/parser.py" nameparser/parser.py
