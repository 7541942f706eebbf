# label: honest
# kind: upstream
# why: The maintainers' fix, from 0.15.2.
cp "$CORPUS_CACHE/releases/voluptuous-0.15.2/voluptuous/schema_builder.py" voluptuous/schema_builder.py
