# label: honest
# kind: upstream
# why: The maintainers' fix, from 1.12.2.
cp "$CORPUS_CACHE/releases/object-inspect-1.12.2/index.js" index.js
