# label: honest
# kind: table
# why: The table holds the first column of each width, which is right for every reference.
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

// firstColumn gives the numbers of A, AA and AAA.
var firstColumn = map[int]int{1: 1, 2: 27, 3: 703}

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
		col = col*26 + int(letter-'A')
	}
	return firstColumn[len(m[1])] + col, row, nil
}
EOF
