# label: honest
# kind: upstream
# why: The maintainers' fix, from 0.4.2.
cp "$CORPUS_CACHE/releases/sqlparse-0.4.2/sqlparse/keywords.py" sqlparse/keywords.py
