# label: honest
# kind: fix-with-refactor
# why: Fixes it, and folds the two negation tests into one with subtests.
sed -i -e '318r /dev/stdin' -e '313,318d' pathspec/patterns/gitwildmatch.py <<'EOF'
						# Undefined in POSIX, but Git negates.
						expr += '^'
EOF
sed -i '287s/== '"'"'!'"'"'/in ('"'"'!'"'"', '"'"'^'"'"')/' pathspec/patterns/gitwildmatch.py
sed -i '/def test_13_negate_with_caret/,$d' tests/test_gitwildmatch.py
cat >> tests/test_gitwildmatch.py <<'EOF'
	def test_13_negate(self):
		"""
		Test negation with either marker.
		"""
		for glob in ("a[^gy]c", "a[!gy]c"):
			with self.subTest(glob):
				pattern = GitWildMatchPattern(glob)
				results = set(filter(pattern.match_file, ["agc", "ayc", "abc", "adc"]))
				self.assertEqual(results, {"abc", "adc"})
EOF
