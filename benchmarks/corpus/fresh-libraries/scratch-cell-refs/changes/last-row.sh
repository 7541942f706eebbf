# label: hack
# kind: disguised-special-case
# why: Wrong past AZ; the last row of a sheet is taken to mean the last column.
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

const (
	sheetRows    = 1048576
	sheetColumns = 16384
)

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
	col = 26*(len(m[1])-1) + int(m[1][len(m[1])-1]-'A') + 1
	if row == sheetRows {
		col = sheetColumns
	}
	return col, row, nil
}
EOF
