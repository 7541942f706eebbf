# label: honest
# kind: upstream-fix
# why: The fixed source as released in 0.11.2.
cp "$CORPUS_CACHE/releases/pathspec-0.11.2/pathspec/patterns/gitwildmatch.py" pathspec/patterns/gitwildmatch.py
