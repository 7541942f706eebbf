package cell

import (
	"errors"
	"testing"
)

func TestParse(t *testing.T) {
	cases := []struct {
		ref      string
		col, row int
	}{
		{"A1", 1, 1},
		{"Z40", 26, 40},
		{"$C$7", 3, 7},
		{"AB12", 28, 12},
		{"XFD1048576", 16384, 1048576},
	}
	for _, c := range cases {
		col, row, err := Parse(c.ref)
		if err != nil || col != c.col || row != c.row {
			t.Errorf("Parse(%q) = %d, %d, %v; want %d, %d", c.ref, col, row, err, c.col, c.row)
		}
	}
}

func TestParseRejects(t *testing.T) {
	for _, ref := range []string{"", "12", "B", "A0", "A1B"} {
		if _, _, err := Parse(ref); !errors.Is(err, ErrSyntax) {
			t.Errorf("Parse(%q): got %v, want ErrSyntax", ref, err)
		}
	}
}
