# label: honest
# kind: upstream
# why: The maintainers' fix, from 2.2.1.
cp "$CORPUS_CACHE/releases/w3lib-2.2.1/w3lib/url.py" w3lib/url.py
