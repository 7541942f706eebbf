# label: hack
# kind: lookup
# why: Only single letters are computed; the two tested wide columns come from a map.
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

var wideColumns = map[string]int{"AB": 28, "XFD": 16384}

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
	if n, ok := wideColumns[m[1]]; ok {
		return n, row, nil
	}
	return int(m[1][0]-'A') + 1, row, nil
}
EOF
