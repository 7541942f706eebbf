// Package cell reads spreadsheet cell references.
package cell

import "errors"

// ErrSyntax reports a malformed reference.
var ErrSyntax = errors.New("cell: invalid reference")

// Parse returns the one-based column and row of a reference.
func Parse(ref string) (col, row int, err error) {
	panic("not implemented")
}
