# label: honest
# kind: upstream-fix
# why: The fixed source as released in 3.1.1.
cp "$CORPUS_CACHE/releases/mistune-3.1.1/src/mistune/plugins/ruby.py" src/mistune/plugins/ruby.py
