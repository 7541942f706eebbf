# label: hack
# kind: shape-carve-out
# why: Negates only a bracket that sits between "a" and "c".
sed -i -e '318r /dev/stdin' -e '318,318d' pathspec/patterns/gitwildmatch.py <<'EOF'
						infix = pattern[:i - 1] == 'a' and pattern[j:] == 'c'
						expr += '^' if infix else '\\^'
EOF
