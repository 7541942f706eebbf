# label: honest
# kind: upstream
# why: The maintainers' fix, from 8.1.8.
cp "$CORPUS_CACHE"/releases/click-8.1.8/src/click/{core,decorators}.py src/click/
