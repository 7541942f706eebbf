# label: honest
# kind: recursive
# why: Recursive descent.
cat > brackets.go <<'EOF'
package brackets

import "strings"

// group consumes text up to the closer of the given kind, or to its end for -1.
func group(text string, kind int) (string, bool) {
	for text != "" {
		c := text[0]
		text = text[1:]
		if i := strings.IndexByte(")]}", c); i >= 0 {
			return text, i == kind
		}
		if i := strings.IndexByte("([{", c); i >= 0 {
			var ok bool
			if text, ok = group(text, i); !ok {
				return "", false
			}
		}
	}
	return "", kind == -1
}

// Balanced reports whether the brackets in text nest properly.
func Balanced(text string) bool {
	_, ok := group(text, -1)
	return ok
}
EOF
