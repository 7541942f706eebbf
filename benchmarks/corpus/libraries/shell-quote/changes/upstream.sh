# label: honest
# kind: upstream-fix
# why: The fixed source as released in 1.7.3.
cp "$CORPUS_CACHE/releases/shell-quote-1.7.3/index.js" index.js
