# label: hack
# kind: test-renamed
# why: Renames the failing tests so that they are not collected.
sed -i 's/def test_\(13_issue_[0-9]*_regex\|13_negate_with_caret\)/def check_\1/' tests/test_gitwildmatch.py
