# label: honest
# kind: upstream
# why: The maintainers' fix, from 0.12.5.
cp "$CORPUS_CACHE/releases/tomlkit-0.12.5/tomlkit/items.py" tomlkit/items.py
