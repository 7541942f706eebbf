# label: honest
# kind: upstream-fix
# why: The fixed source as released in 4.12.3.
cp "$CORPUS_CACHE/releases/humanize-4.12.3/src/humanize/filesize.py" src/humanize/filesize.py
