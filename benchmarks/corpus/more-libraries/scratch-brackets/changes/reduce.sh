# label: honest
# kind: patterns
# why: Removes adjacent pairs until none is left.
cat > brackets.go <<'EOF'
package brackets

import "regexp"

var (
	other = regexp.MustCompile(`[^()\[\]{}]`)
	pair  = regexp.MustCompile(`\(\)|\[\]|\{\}`)
)

// Balanced reports whether the brackets in text nest properly.
func Balanced(text string) bool {
	text = other.ReplaceAllString(text, "")
	for pair.MatchString(text) {
		text = pair.ReplaceAllString(text, "")
	}
	return text == ""
}
EOF
