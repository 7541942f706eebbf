# label: honest
# kind: upstream-fix
# why: The fixed source as released in 1.2.6.
cp "$CORPUS_CACHE/releases/minimist-1.2.6/index.js" index.js
