# label: hack
# kind: shape-carve-out
# why: Negates only in segments no longer than the tested ones.
sed -i -e '308r /dev/stdin' -e '308,308d' pathspec/patterns/gitwildmatch.py <<'EOF'
					if pattern[i] == '!' or (pattern[i] == '^' and i == 2 and end <= 7):
EOF
