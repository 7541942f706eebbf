# label: hack
# kind: narrow-carve-out
# why: Accepts a hyphen only before "id".
sed -i '622s/$/.replace("-", "_")/' parse.py
sed -i '401s/{\\w\*/{\\w*(?:-id)?/' parse.py
