# label: honest
# kind: own-fix
# why: Both markers take the same branch.
sed -i -e '319r /dev/stdin' -e '308,319d' pathspec/patterns/gitwildmatch.py <<'EOF'
					if pattern[i] in '!^':
						# Git accepts either marker for negation.
						expr += '^'
						i += 1
EOF
sed -i '287s/== '"'"'!'"'"'/in '"'"'!^'"'"'/' pathspec/patterns/gitwildmatch.py
