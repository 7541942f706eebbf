# label: honest
# kind: upstream-fix
# why: The fixed source as released in 3.0.3.
cp "$CORPUS_CACHE/releases/semver-3.0.3/src/semver/version.py" src/semver/version.py
