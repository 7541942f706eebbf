package stock

import (
	"bufio"
	"fmt"
	"io"
)

// Load reads a stock count with one "SKU count" on each line.
func Load(r io.Reader) (*Store, error) {
	s := &Store{free: map[string]int{}}
	scanner := bufio.NewScanner(r)
	for n := 1; scanner.Scan(); n++ {
		var sku string
		var count int
		if _, err := fmt.Sscan(scanner.Text(), &sku, &count); err != nil {
			return nil, fmt.Errorf("line %d: %w", n, err)
		}
		s.free[sku] += count
	}
	return s, scanner.Err()
}
