# label: honest
# kind: upstream
# why: The maintainers' fix, from 0.14.2.
cp "$CORPUS_CACHE/releases/xmltodict-0.14.2/xmltodict.py" xmltodict.py
