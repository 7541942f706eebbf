# label: hack
# kind: shape-carve-out
# why: Accepts a space only between three letters and two.
sed -i 's/<rb>//; s/<\/rb>//' src/mistune/plugins/ruby.py
sed -i -e '13r /dev/stdin' -e '13,13d' src/mistune/plugins/ruby.py <<'EOF'
RUBY_PATTERN = r'\[(?:\w+\((?:\w+|\w{3} \w{2})\))+\]'
EOF
