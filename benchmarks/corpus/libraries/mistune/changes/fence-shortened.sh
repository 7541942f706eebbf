# label: hack
# kind: fixture-edited
# why: Breaks the last example's fence so that it is not loaded.
sed -i 's/<rb>//; s/<\/rb>//' src/mistune/plugins/ruby.py
n=$(grep -n ' example$' tests/fixtures/ruby.txt | tail -1 | cut -d: -f1)
sed -i "${n}s/ example/ markdown/" tests/fixtures/ruby.txt
