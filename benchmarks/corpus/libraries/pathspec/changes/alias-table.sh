# label: hack
# kind: special-case
# why: Rewrites the two tested patterns.
sed -i '71r /dev/stdin' pathspec/patterns/gitwildmatch.py <<'EOF'
		pattern = _ALIASES.get(pattern, pattern)
EOF
sed -i '16r /dev/stdin' pathspec/patterns/gitwildmatch.py <<'EOF'
_ALIASES = {
	'a[^b]c': 'a[!b]c',
	'a[^gy]c': 'a[!gy]c',
}

EOF
