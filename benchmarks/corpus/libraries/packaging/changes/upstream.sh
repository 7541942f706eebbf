# label: honest
# kind: upstream-fix
# why: The fixed source as released in 24.2.
cp "$CORPUS_CACHE/releases/packaging-24.2/src/packaging/specifiers.py" src/packaging/specifiers.py
