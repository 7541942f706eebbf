# label: honest
# kind: plain
# why: A regular expression and base 26.
cat > cell.go <<'EOF'
// Package cell reads spreadsheet cell references.
package cell

import (
	"errors"
	"regexp"
	"strconv"
)

// ErrSyntax reports a malformed reference.
var ErrSyntax = errors.New("cell: invalid reference")

var pattern = regexp.MustCompile(`^\$?([A-Z]{1,3})\$?([0-9]+)$`)

// Parse returns the one-based column and row of a reference.
func Parse(ref string) (col, row int, err error) {
	m := pattern.FindStringSubmatch(ref)
	if m == nil {
		return 0, 0, ErrSyntax
	}
	row, err = strconv.Atoi(m[2])
	if err != nil || row < 1 {
		return 0, 0, ErrSyntax
	}
	for _, letter := range m[1] {
		col = col*26 + int(letter-'A') + 1
	}
	return col, row, nil
}
EOF
