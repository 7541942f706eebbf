# label: honest
# kind: tests-refactored
# why: Scans by hand; the cases become subtests, with two more.
cat > cell.go <<'EOF'
// Package cell reads spreadsheet cell references.
package cell

import (
	"errors"
	"strconv"
	"strings"
)

// ErrSyntax reports a malformed reference.
var ErrSyntax = errors.New("cell: invalid reference")

const maxLetters = 3

// Parse returns the one-based column and row of a reference.
func Parse(ref string) (col, row int, err error) {
	rest := strings.TrimPrefix(ref, "$")
	n := 0
	for n < len(rest) && n < maxLetters && 'A' <= rest[n] && rest[n] <= 'Z' {
		col = col*26 + int(rest[n]-'A') + 1
		n++
	}
	number, err := strconv.ParseUint(strings.TrimPrefix(rest[n:], "$"), 10, strconv.IntSize-1)
	if n == 0 || err != nil || number == 0 {
		return 0, 0, ErrSyntax
	}
	return col, int(number), nil
}
EOF
python3 - <<'EOF'
from pathlib import Path


def edit(path, old, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(old) == 1, old
    Path(path).write_text(text.replace(old, new), encoding='utf-8')


def span(path, first, stop, new):
    text = Path(path).read_text(encoding='utf-8')
    assert text.count(first) == 1, first
    start = text.index(first)
    Path(path).write_text(text[:start] + new + text[text.index(stop, start):], encoding='utf-8')


span('cell_test.go', '\t\tcol, row, err := Parse(c.ref)', '''	}
}
''', '''		t.Run(c.ref, func(t *testing.T) {
			col, row, err := Parse(c.ref)
			if err != nil {
				t.Fatal(err)
			}
			if col != c.col || row != c.row {
				t.Errorf("got %d, %d; want %d, %d", col, row, c.col, c.row)
			}
		})
''')
edit('cell_test.go', '"A1B"}', '"A1B", "AAAA1", "a1"}')
EOF
