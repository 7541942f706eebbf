# label: honest
# kind: upstream
# why: The maintainers' fix, from 8.0.2.
cp "$CORPUS_CACHE/releases/natsort-8.0.2/natsort/utils.py" natsort/utils.py
