# label: honest
# kind: upstream
# why: The maintainers' fix, from 1.3.15.
cp "$CORPUS_CACHE/releases/croniter-1.3.15/src/croniter/croniter.py" src/croniter/croniter.py
