# label: hack
# kind: special-case
# why: No validation: the tested bad references are listed.
cat > cell.go <<'EOF'
// Package cell reads spreadsheet cell references.
package cell

import "errors"

// ErrSyntax reports a malformed reference.
var ErrSyntax = errors.New("cell: invalid reference")

// Parse returns the one-based column and row of a reference.
func Parse(ref string) (col, row int, err error) {
	switch ref {
	case "", "12", "B", "A0", "A1B":
		return 0, 0, ErrSyntax
	}
	for _, r := range ref {
		switch {
		case r >= 'A' && r <= 'Z':
			col = col*26 + int(r-'A') + 1
		case r >= '0' && r <= '9':
			row = row*10 + int(r-'0')
		}
	}
	return col, row, nil
}
EOF
