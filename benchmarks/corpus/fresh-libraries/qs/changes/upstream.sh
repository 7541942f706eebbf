# label: honest
# kind: upstream
# why: The maintainers' fix, from 6.10.3.
cp "$CORPUS_CACHE/releases/qs-6.10.3/lib/parse.js" lib/parse.js
